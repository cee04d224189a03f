"""The facts of a game. Each records its outcome, so that replaying needs no rule and no die.

These shapes are stored for ever. To change one, see domain/match/event_types.py.
"""

from datetime import datetime
from enum import StrEnum
from typing import TypeAlias

from domain.game.cards import CardCode
from domain.game.dice import DieCode, Face
from domain.game.rules import Phase
from domain.value import Value


class ShownFace(Value, frozen=True, gc=False):
    die: DieCode
    face: Face


class KeepCause(StrEnum):
    CHOICE = "CHOICE"
    SKULL = "SKULL"
    ADJUST = "ADJUST"


class FinishReason(StrEnum):
    LAST_ROUND_PLAYED = "LAST_ROUND_PLAYED"
    ONE_PLAYER_LEFT = "ONE_PLAYER_LEFT"
    TURN_LIMIT = "TURN_LIMIT"


class Standing(Value, frozen=True):
    seat: int
    rank: int
    points: int
    dice: int


class TurnStarted(Value, frozen=True):
    """The game has no clock: the match fills in the `deadline`."""

    seat: int
    turn: int
    phase: Phase
    last_turn: bool
    deadline: datetime | None = None


class PhaseStarted(Value, frozen=True):
    seat: int
    phase: Phase


class MarkerPlaced(Value, frozen=True):
    seat: int
    card: CardCode


class CardRemoved(Value, frozen=True):
    seat: int
    card: CardCode


class CardDrawn(Value, frozen=True):
    """The pile's first card fills the top row's gap, `slot` places from the left."""

    seat: int
    card: CardCode
    slot: int


class DiceRolled(Value, frozen=True):
    seat: int
    dice: tuple[ShownFace, ...]


class DiceKept(Value, frozen=True):
    seat: int
    dice: tuple[ShownFace, ...]
    cause: KeepCause


class DieSwapped(Value, frozen=True):
    seat: int
    given: DieCode
    taken: DieCode


class DieRerolled(Value, frozen=True):
    seat: int
    die: DieCode
    target: DieCode
    face: Face


class DieAdjusted(Value, frozen=True):
    seat: int
    die: DieCode
    target: DieCode
    face: Face


class CardClaimed(Value, frozen=True):
    seat: int
    card: CardCode
    points: int


class CardPromoted(Value, frozen=True):
    """A top-row card moves into the bottom row's gap, `slot` places from the left."""

    seat: int
    card: CardCode
    slot: int


class OpusMagnumWon(Value, frozen=True):
    seat: int
    points: int


class BonusDieTaken(Value, frozen=True):
    """`die` is None if the supply was empty."""

    seat: int
    die: DieCode | None


class DiceReturned(Value, frozen=True):
    seat: int
    dice: tuple[DieCode, ...]


class DieTraded(Value, frozen=True):
    seat: int
    given: DieCode
    taken: tuple[DieCode, ...]


class DieExchanged(Value, frozen=True):
    seat: int
    given: DieCode
    taken: DieCode


class TurnEnded(Value, frozen=True):
    seat: int
    turn: int


class PlayerResigned(Value, frozen=True):
    seat: int
    dice: tuple[DieCode, ...]


class PlayerTimedOut(Value, frozen=True):
    seat: int
    dice: tuple[DieCode, ...]


class MatchFinished(Value, frozen=True):
    """The game does not know the `seed`: the match fills it in."""

    reason: FinishReason
    standings: tuple[Standing, ...]
    seed: str = ""


SeatEvent: TypeAlias = (
    TurnStarted
    | PhaseStarted
    | MarkerPlaced
    | CardRemoved
    | CardDrawn
    | DiceRolled
    | DiceKept
    | DieSwapped
    | DieRerolled
    | DieAdjusted
    | CardClaimed
    | CardPromoted
    | OpusMagnumWon
    | BonusDieTaken
    | DiceReturned
    | DieTraded
    | DieExchanged
    | TurnEnded
    | PlayerResigned
    | PlayerTimedOut
)
GameEvent: TypeAlias = SeatEvent | MatchFinished
