"""Ratings and leaderboards, from rated matches."""
