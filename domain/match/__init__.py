"""A match around a game: seats, lifecycle, clocks, chance and the record."""
