"""What the processes on one database know of each other, and tell each other."""
