"""A match's record: its format, reading it from a file, and verifying it."""
