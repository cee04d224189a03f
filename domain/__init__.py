"""The game and its matches, as pure functions over immutable values."""
