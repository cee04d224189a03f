"""What acts by itself, in a server or in `ciub work`: turn clocks and bots."""
