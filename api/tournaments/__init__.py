"""Tournaments, their rounds and their standings."""
