"""Looking ahead without knowing the dice or the pile."""

from collections.abc import Iterable, Mapping, Sequence
from functools import reduce
from typing import Final

from msgspec.structs import replace

from domain.game.cards import CARDS, OPUS_MAGNUM, CardCode
from domain.game.chance import Chance
from domain.game.dice import DieCode, Face, sides_of
from domain.game.effects import effects
from domain.game.events import CardDrawn
from domain.game.evolve import evolve
from domain.game.moves import Move, TurnMove, is_chance
from domain.game.position import Position
from domain.game.rulebook import Rulebook
from domain.game.rules import GameLength
from domain.reasons import Reason
from domain.refusals import Refused

MAX_MOVES: Final = 50  # that are supposed, or sent, at a time


class _Supposed(Chance, frozen=True):
    """A `Chance` without a key: dice show the faces that it is given, and every card is alike."""

    faces: Mapping[DieCode, Face]

    def throw(self, die: DieCode, thrown_so_far: int) -> Face:
        return self.faces.get(die) or sides_of(die)[0]

    def deck(self) -> Sequence[CardCode]:  # type: ignore[override]
        return (OPUS_MAGNUM.code,) * len(CARDS)


def _chance(position: Position, faces: Mapping[DieCode, Face]) -> Chance:
    return _Supposed(b"", GameLength.NORMAL, len(position.seats), faces)


def after_sure_moves(position: Position, moves: Iterable[Move], rulebook: Rulebook) -> Position:
    """The position after moves of whoever is on turn.

    Raises `Refused` if one is illegal, or would throw a die or draw a card.
    """
    for move in moves:
        if position.is_over:
            raise Refused(Reason.GAME_OVER)
        events = rulebook.decide(position, position.mover, move, _chance(position, {}))
        if is_chance(move):
            raise Refused(Reason.MOVE_NEEDS_CHANCE, move=str(move))
        position = reduce(evolve, events, position)
    return position


def suppose(
    position: Position, move: TurnMove, faces: Mapping[DieCode, Face] | None = None
) -> Position:
    """The position after a legal move, if the dice that it throws showed these faces.

    A card that it draws stays unseen: it leaves the pile, but lies in no row.
    """
    for event in effects(position, move, _chance(position, faces or {})):
        if isinstance(event, CardDrawn):
            position = replace(position, pile_size=position.pile_size - 1)
        else:
            position = evolve(position, event)
    return position
