"""Matches in a running process: the command path, their cached state and their secrets."""
