"""Playing without a server. It imports only the domain; its public names are those of `ciub`."""

from ciub.engine.board import Board
from ciub.engine.errors import IllegalMoveError
from ciub.engine.game import Game
from ciub.engine.pieces import SIDES

__all__ = ["SIDES", "Board", "Game", "IllegalMoveError"]
