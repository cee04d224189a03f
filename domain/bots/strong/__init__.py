"""STRONG: plays by the chance of each card, for itself and for its opponents."""
