"""The schema's part for all matches together: leaderboards, statistics, history and results."""
