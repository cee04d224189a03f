"""Background workers, which run in a server or in `ciub work`: turn clocks and bots."""
