"""Checking a server from outside, with nothing but what it offers to anyone."""
