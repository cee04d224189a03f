"""What goes on between players, and is in no event: chat and blocks."""
