"""What a `Board` shows of cards, dice and seats, in plain strings and numbers."""

from collections.abc import Mapping
from dataclasses import dataclass
from types import MappingProxyType
from typing import Final

from domain.game import dice, position
from domain.game.cards import CARDS, CardCode, MinimumSum, OfAKind, Values

# The six sides of each colour's dice, spelt as in a move.
SIDES: Final[Mapping[str, tuple[str, ...]]] = MappingProxyType(
    {color.value: tuple(map(str, kind.sides)) for color, kind in dice.DIE_KINDS.items()}
)


@dataclass(frozen=True, slots=True)
class Card:
    """A displayed card. One of `values`, `of_a_kind` and `minimum_sum` says what fulfils it."""

    code: str
    points: int
    values: tuple[int, ...] | None
    of_a_kind: int | None
    minimum_sum: int | None
    marked_by: int | None


@dataclass(frozen=True, slots=True)
class Die:
    """A die that a seat owns. Its colour and face are spelt as in a move."""

    code: str
    color: str
    status: str
    face: str | None


@dataclass(frozen=True, slots=True)
class Seat:
    """What one player has. `cards` holds the codes of those that it has won."""

    dice: tuple[Die, ...]
    cards: tuple[str, ...]
    points: int
    has_left: bool


def card_of(code: CardCode, marked_by: int | None) -> Card:
    card = CARDS[code]
    needs = card.requirement
    return Card(
        code,
        card.points,
        needs.numbers if isinstance(needs, Values) else None,
        needs.count if isinstance(needs, OfAKind) else None,
        needs.total if isinstance(needs, MinimumSum) else None,
        marked_by,
    )


def seat_of(seat: position.Seat, has_left: bool) -> Seat:
    return Seat(tuple(map(_die_of, seat.dice)), seat.cards, seat.points, has_left)


def _die_of(die: dice.Die) -> Die:
    return Die(die.code, die.color.value, die.status.value, die.face.value if die.face else None)
