"""A number of dice of each colour, packed into one integer so that it is cheap to add and to hash.

Above the seven counts stands the number of dice. Masking a colour out leaves its dice in that
number, as spares: dice whose colour no longer matters.
"""

from collections.abc import Iterable, Mapping
from typing import Final, TypeAlias

from domain.game.dice import COLOR_OF, COLORS, Color, Die

Pool: TypeAlias = int

_BITS: Final = 5
COUNT_MASK: Final = (1 << _BITS) - 1
SHIFT: Final[Mapping[Color, int]] = {color: _BITS * index for index, color in enumerate(COLORS)}
SPARE: Final[Pool] = 1 << _BITS * len(COLORS)
ONE: Final[Mapping[Color, Pool]] = {color: SPARE + (1 << SHIFT[color]) for color in COLORS}


def pool_of(dice: Iterable[Die]) -> Pool:
    return sum([ONE[COLOR_OF[die.code]] for die in dice])


def size(pool: Pool) -> int:
    return pool // SPARE


def count(pool: Pool, color: Color) -> int:
    return pool >> SHIFT[color] & COUNT_MASK


def counts(pool: Pool) -> list[int]:
    """How many dice there are of each colour, in dice order."""
    return [pool >> shift & COUNT_MASK for shift in SHIFT.values()]


def colors_in(pool: Pool) -> list[Color]:
    return [color for color, shift in SHIFT.items() if pool >> shift & COUNT_MASK]


def mask_for(colors: Iterable[Color]) -> int:
    """A mask such that `pool & mask` turns the dice of every other colour into spares."""
    return -SPARE | sum(COUNT_MASK << SHIFT[color] for color in colors)
