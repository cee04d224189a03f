"""Figures about players, matches, cards and dice, from all finished matches."""
