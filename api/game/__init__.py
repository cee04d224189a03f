"""The game's dice, cards, moves and enums, as GraphQL types."""
