"""The 62 dice."""

from collections.abc import Iterable, Mapping
from enum import StrEnum
from typing import Final, TypeAlias

from domain.value import Value

DieCode: TypeAlias = str


class Color(StrEnum):
    """A die's colour, which decides its sides."""

    WHITE = "white"
    YELLOW = "yellow"
    ORANGE = "orange"
    PINK = "pink"
    GREEN = "green"
    PURPLE = "purple"
    BLUE = "blue"


class Face(StrEnum):
    """What a side of a die shows: a number, an action or a skull."""

    ONE = "1"
    TWO = "2"
    THREE = "3"
    FOUR = "4"
    FIVE = "5"
    SIX = "6"
    SEVEN = "7"
    SWAP = "swap"
    REROLL = "reroll"
    ADJUST = "adjust"
    TRADE = "trade"
    SKULL = "skull"


class DieStatus(StrEnum):
    """A die's state within a turn: not thrown, thrown, its reroll used, or kept in the tray."""

    INACTIVE = "INACTIVE"
    ACTIVE = "ACTIVE"
    SPENT = "SPENT"
    IN_TRAY = "IN_TRAY"


class DieKind(Value, frozen=True):
    """What the dice of one colour share. `limit` is how many a player may end a turn with."""

    count: int
    limit: int
    sides: tuple[Face, ...]


def _kind(count: int, limit: int, sides: str) -> DieKind:
    return DieKind(count, limit, tuple(map(Face, sides.split())))


DIE_KINDS: Final[Mapping[Color, DieKind]] = {
    Color.WHITE: _kind(20, 5, "1 2 3 4 swap swap"),
    Color.YELLOW: _kind(7, 4, "1 1 3 3 5 5"),
    Color.ORANGE: _kind(7, 4, "2 2 2 4 4 6"),
    Color.PINK: _kind(7, 4, "3 4 4 5 5 6"),
    Color.GREEN: _kind(7, 4, "7 reroll reroll trade trade skull"),
    Color.PURPLE: _kind(7, 4, "3 4 adjust adjust trade skull"),
    Color.BLUE: _kind(7, 4, "1 2 swap reroll adjust skull"),
}
COLORS: Final = tuple(Color)
NUMBER_ON: Final[Mapping[Face, int]] = {face: int(face) for face in Face if face.isdigit()}
COLOR_OF: Final[Mapping[DieCode, Color]] = {
    f"{color}{number}": color
    for color, kind in DIE_KINDS.items()
    for number in range(1, kind.count + 1)
}
DICE_ORDER: Final[Mapping[DieCode, int]] = {code: index for index, code in enumerate(COLOR_OF)}


def sides_of(die: DieCode) -> tuple[Face, ...]:
    return DIE_KINDS[COLOR_OF[die]].sides


def in_dice_order(dice: Iterable[DieCode]) -> tuple[DieCode, ...]:
    """The dice sorted by colour, then by number."""
    return tuple(sorted(dice, key=DICE_ORDER.__getitem__))


class Die(Value, frozen=True, gc=False):
    """A die that a player owns. It shows a face unless it is inactive."""

    code: DieCode
    status: DieStatus = DieStatus.INACTIVE
    face: Face | None = None

    @property
    def color(self) -> Color:
        return COLOR_OF[self.code]
