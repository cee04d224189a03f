"""Version 1 of the rules, as plain functions."""

from domain.game.rulebook import Rulebook

decide = Rulebook().decide
legal_moves = Rulebook().legal_moves
