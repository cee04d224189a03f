"""When players could not move, and which of their moves are not settled yet."""
