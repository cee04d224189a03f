"""Players, with their ratings and statistics."""
