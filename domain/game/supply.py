"""The dice that no player owns."""

from collections.abc import Iterable, Mapping
from typing import Self

from domain.game.dice import COLOR_OF, COLORS, Color, DieCode, in_dice_order
from domain.value import Value


class Supply(Value, frozen=True):
    """The unowned dice: one stack per colour, in dice order. A die is taken from the front."""

    stacks: Mapping[Color, tuple[DieCode, ...]]

    def __hash__(self) -> int:
        return hash(tuple(self.stacks.values()))

    @classmethod
    def full(cls) -> Self:
        return cls({c: tuple(die for die in COLOR_OF if COLOR_OF[die] is c) for c in COLORS})

    @property
    def is_empty(self) -> bool:
        return not any(self.stacks.values())

    def count(self, color: Color) -> int:
        return len(self.stacks[color])

    def first(self, color: Color) -> DieCode:
        return self.stacks[color][0]

    def plus(self, dice: Iterable[DieCode]) -> "Supply":
        stacks = dict(self.stacks)
        for die in dice:
            stacks[COLOR_OF[die]] = in_dice_order((*stacks[COLOR_OF[die]], die))
        return Supply(stacks)

    def minus(self, dice: Iterable[DieCode]) -> "Supply":
        stacks = dict(self.stacks)
        for die in dice:
            stacks[COLOR_OF[die]] = tuple([each for each in stacks[COLOR_OF[die]] if each != die])
        return Supply(stacks)
