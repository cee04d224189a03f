"""What a player can ask to do. `str(move)` is its one spelling."""

from typing import TypeAlias

from domain.game.cards import CardCode
from domain.game.dice import Color, DieCode, Face
from domain.value import Value


class Mark(Value, frozen=True):
    card: CardCode

    def __str__(self) -> str:
        return f"mark {self.card}"


class Remove(Value, frozen=True):
    card: CardCode

    def __str__(self) -> str:
        return f"remove {self.card}"


class Roll(Value, frozen=True):
    def __str__(self) -> str:
        return "roll"


class Keep(Value, frozen=True):
    dice: tuple[DieCode, ...]

    def __str__(self) -> str:
        return f"keep {' '.join(self.dice)}"


class Swap(Value, frozen=True):
    die: DieCode
    color: Color

    def __str__(self) -> str:
        return f"swap {self.die} {self.color!s}"


class Reroll(Value, frozen=True):
    die: DieCode
    target: DieCode

    def __str__(self) -> str:
        return f"reroll {self.die} {self.target}"


class Adjust(Value, frozen=True):
    die: DieCode
    target: DieCode
    face: Face

    def __str__(self) -> str:
        return f"adjust {self.die} {self.target} {self.face!s}"


class Claim(Value, frozen=True):
    card: CardCode
    promote: CardCode | None = None

    def __str__(self) -> str:
        return f"claim {self.card} {self.promote}" if self.promote else f"claim {self.card}"


class Bonus(Value, frozen=True):
    color: Color | None = None

    def __str__(self) -> str:
        return f"bonus {self.color!s}" if self.color else "bonus"


class Return(Value, frozen=True):
    dice: tuple[DieCode, ...]

    def __str__(self) -> str:
        return f"return {' '.join(self.dice)}"


class Trade(Value, frozen=True):
    die: DieCode
    colors: tuple[Color, Color]

    def __str__(self) -> str:
        return f"trade {self.die} {' '.join(self.colors)}"


class Exchange(Value, frozen=True):
    die: DieCode

    def __str__(self) -> str:
        return f"exchange {self.die}"


class End(Value, frozen=True):
    def __str__(self) -> str:
        return "end"


class Resign(Value, frozen=True):
    def __str__(self) -> str:
        return "resign"


TurnMove: TypeAlias = (
    Mark
    | Remove
    | Roll
    | Keep
    | Swap
    | Reroll
    | Adjust
    | Claim
    | Bonus
    | Return
    | Trade
    | Exchange
    | End
)
Move: TypeAlias = TurnMove | Resign
