"""The server's bots, each as a function that takes a `Board` and returns a move."""

import random

from ciub.engine.board import Board, position_and_rulebook
from domain.bots.choose import choose_move, legal_or_fallback
from domain.match.options import BotLevel

__all__ = ["champion", "easy", "medium", "strong"]

_NEVER_ASKED = random.Random(0)  # by the levels above EASY


def easy(board: Board) -> str:
    """EASY's move. It is partly random, and `random.seed` fixes it."""
    return _move(board, BotLevel.EASY, random.Random(random.getrandbits(64)))


def medium(board: Board) -> str:
    return _move(board, BotLevel.MEDIUM)


def strong(board: Board) -> str:
    return _move(board, BotLevel.STRONG)


def champion(board: Board) -> str:
    return _move(board, BotLevel.CHAMPION)


def _move(board: Board, level: BotLevel, rng: random.Random = _NEVER_ASKED) -> str:
    position, rulebook = position_and_rulebook(board)
    return str(legal_or_fallback(choose_move(position, level, rng), position, rulebook))
