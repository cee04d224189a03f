"""Tournaments: their terms, pairing and scoring, as pure functions."""
