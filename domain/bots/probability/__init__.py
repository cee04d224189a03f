"""The chance of a card: exact for small hands, and estimated for all."""
