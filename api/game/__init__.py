"""The pieces, the board and the moves, as GraphQL types."""
