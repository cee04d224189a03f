"""Choosing a bot's next move, from nothing but the public position, and `rng` for EASY."""

import random
from typing import assert_never

from domain.bots import easy, medium
from domain.bots.champion import choose as champion
from domain.bots.model.model import trained_model
from domain.bots.strong import choose as strong
from domain.game.moves import End, TurnMove, is_chance
from domain.game.position import Position
from domain.game.rulebook import Rulebook
from domain.game.supposing import MAX_MOVES, after_sure_moves
from domain.match.options import BotLevel


def choose_move(position: Position, level: BotLevel, rng: random.Random) -> TurnMove:
    """A move for the active seat that is legal under version 1 of the rules, and makes progress."""
    if position.active_seat is None:
        raise ValueError("no seat is on turn")
    match level:
        case BotLevel.EASY:
            return easy.choose(position, rng)
        case BotLevel.MEDIUM:
            return medium.choose(position)
        case BotLevel.STRONG:
            return strong.choose(position)
        case BotLevel.CHAMPION:
            return champion.choose(position, trained_model())
        case _:
            assert_never(level)


def suggest_move(position: Position) -> TurnMove | None:
    """What CHAMPION would play, or None if nobody is on turn."""
    return None if position.active_seat is None else champion.choose(position, trained_model())


def legal_or_fallback(move: TurnMove, position: Position, rulebook: Rulebook) -> TurnMove:
    """A bot's move, or the first legal one if the match's version of the rules forbids that."""
    return rulebook.legal_moves(position)[0] if rulebook.objection(position, move) else move


def choose_moves(
    position: Position, level: BotLevel, rng: random.Random, rulebook: Rulebook
) -> list[TurnMove]:
    """The active seat's legal moves up to its next throw or draw, or to the end of its turn."""
    moves: list[TurnMove] = []
    while True:
        moves.append(
            move := legal_or_fallback(choose_move(position, level, rng), position, rulebook)
        )
        if is_chance(move) or isinstance(move, End) or len(moves) == MAX_MOVES:
            return moves
        position = after_sure_moves(position, [move], rulebook)
