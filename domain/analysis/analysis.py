"""What an analysis finds. All figures are in points. These shapes are stored, and printed."""

from enum import StrEnum
from typing import Final

from domain.value import Value

# It rises with every change that alters a figure, in domain/bots too.
METHOD_VERSION: Final = 1


class MomentKind(StrEnum):
    """Whether the dice or the player made a moment matter."""

    THROW = "THROW"
    CHOICE = "CHOICE"


class Moment(Value, frozen=True):
    """A throw with its luck, or a choice with its loss as negative `points`.

    `version` is that of the board which shows the throw, or on which the choice was made.
    """

    kind: MomentKind
    version: int
    turn: int
    seat: int
    points: float
    move: str
    better_move: str | None = None
    chance: float | None = None
    is_sampled: bool = False


class TurnAnalysis(Value, frozen=True):
    """One turn's figures. `is_sampled` if some throw's expectation comes from a sample."""

    turn: int
    luck: float
    loss: float
    is_sampled: bool


class SeatAnalysis(Value, frozen=True):
    """One seat's figures, and the turns that they are the sums of."""

    seat: int
    luck: float
    loss: float
    turns: tuple[TurnAnalysis, ...]


class Analysis(Value, frozen=True):
    """A match's figures by seat, and the moments that mattered most, the weightiest first."""

    method_version: int
    seats: tuple[SeatAnalysis, ...]
    moments: tuple[Moment, ...]
