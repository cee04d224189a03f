"""The moves that a player can ask for. `str(move)` gives a move's one standard notation."""

from typing import TypeAlias

from domain.game.cards import CardCode
from domain.game.dice import Color, DieCode, Face
from domain.value import Value


class Mark(Value, frozen=True):
    """Put your marker on a card, so that nobody else can claim or remove it."""

    card: CardCode

    def __str__(self) -> str:
        return f"mark {self.card}"


class Remove(Value, frozen=True):
    """Remove a top-row card from the game."""

    card: CardCode

    def __str__(self) -> str:
        return f"remove {self.card}"


class Roll(Value, frozen=True):
    """Throw the dice in your hand."""

    def __str__(self) -> str:
        return "roll"


class Keep(Value, frozen=True):
    """Put rolled dice in the tray."""

    dice: tuple[DieCode, ...]

    def __str__(self) -> str:
        return f"keep {' '.join(self.dice)}"


class Swap(Value, frozen=True):
    """Hand in a die that shows swap, for one of another colour."""

    die: DieCode
    color: Color

    def __str__(self) -> str:
        return f"swap {self.die} {self.color!s}"


class Reroll(Value, frozen=True):
    """Use the reroll on `die` to throw `target`."""

    die: DieCode
    target: DieCode

    def __str__(self) -> str:
        return f"reroll {self.die} {self.target}"


class Adjust(Value, frozen=True):
    """Use the adjust on `die` to turn `target` to `face`."""

    die: DieCode
    target: DieCode
    face: Face

    def __str__(self) -> str:
        return f"adjust {self.die} {self.target} {self.face!s}"


class Claim(Value, frozen=True):
    """Take a card that the tray fulfils, and move the top-row card `promote` into its place."""

    card: CardCode
    promote: CardCode | None = None

    def __str__(self) -> str:
        return f"claim {self.card} {self.promote}" if self.promote else f"claim {self.card}"


class Bonus(Value, frozen=True):
    """Take a die in place of a card. `color` is None only if the supply is empty."""

    color: Color | None = None

    def __str__(self) -> str:
        return f"bonus {self.color!s}" if self.color else "bonus"


class Return(Value, frozen=True):
    """Give dice back to the supply."""

    dice: tuple[DieCode, ...]

    def __str__(self) -> str:
        return f"return {' '.join(self.dice)}"


class Trade(Value, frozen=True):
    """Hand in a tray die that shows trade, for two dice."""

    die: DieCode
    colors: tuple[Color, Color]

    def __str__(self) -> str:
        return f"trade {self.die} {' '.join(self.colors)}"


class Exchange(Value, frozen=True):
    """Hand in a coloured die for a white one."""

    die: DieCode

    def __str__(self) -> str:
        return f"exchange {self.die}"


class End(Value, frozen=True):
    """End the turn."""

    def __str__(self) -> str:
        return "end"


class Resign(Value, frozen=True):
    """Leave the game, on turn or not."""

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


def is_chance(move: Move) -> bool:
    """Whether the move throws a die or draws a card."""
    return isinstance(move, Roll | Reroll | Remove) or (
        isinstance(move, Claim) and move.promote is not None
    )


def dice_named(move: Move) -> tuple[DieCode, ...]:
    """The dice to keep or return, or else the die that acts and any target."""
    match move:
        case Keep(dice) | Return(dice):
            return dice
        case Reroll(die, target) | Adjust(die, target):
            return die, target
        case Swap(die) | Trade(die) | Exchange(die):
            return (die,)
    return ()
