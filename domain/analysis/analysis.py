"""What an analysis finds. These shapes are stored, and printed."""

from enum import StrEnum
from typing import Final

from domain.game.dice import Die
from domain.value import Value

# It rises with every change that alters a figure, in domain/bots and its weights too.
METHOD_VERSION: Final = 2


class MomentKind(StrEnum):
    """Whether the dice or the player made a moment matter."""

    THROW = "THROW"
    CHOICE = "CHOICE"


class Moment(Value, frozen=True):
    """A throw with its luck, or a choice with its loss as a negative figure.

    `swing` has that as a change in the seat's chance to win, which ends at `win_chance`, and
    `points` as one in its lead. `version` is that of the board which shows the throw, or on which
    the choice was made. `dice` are those thrown, or those that the two moves name.
    """

    kind: MomentKind
    version: int
    turn: int
    seat: int
    points: float
    swing: float
    win_chance: float
    dice: tuple[Die, ...]
    move: str
    better_move: str | None = None
    chance: float | None = None
    is_sampled: bool = False


class TurnAnalysis(Value, frozen=True):
    """One turn's figures, in points. `is_sampled` if some throw's mean comes from a sample."""

    turn: int
    luck: float
    loss: float
    is_sampled: bool


class SeatAnalysis(Value, frozen=True):
    """One seat's figures, the turns that they come from, and its costliest choices."""

    seat: int
    luck: float
    loss: float
    accuracy: float | None
    turns: tuple[TurnAnalysis, ...]
    mistakes: tuple[Moment, ...]


class WinChances(Value, frozen=True):
    """Each seat's chance to win, at the start of a turn or at the end of the match."""

    version: int
    turn: int
    chances: tuple[float, ...]


class Analysis(Value, frozen=True):
    """A match's figures by seat, and the moments that mattered most, the weightiest first."""

    method_version: int
    seats: tuple[SeatAnalysis, ...]
    moments: tuple[Moment, ...]
    win_chances: tuple[WinChances, ...]
