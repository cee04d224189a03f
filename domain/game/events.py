"""The events of a game. Each records its outcome, so that replaying needs no rule and no die.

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
    """A die and the face that it shows."""

    die: DieCode
    face: Face


class KeepCause(StrEnum):
    """Why dice went to the tray: by choice, for showing a skull, or for being used to adjust."""

    CHOICE = "CHOICE"
    SKULL = "SKULL"
    ADJUST = "ADJUST"


class FinishReason(StrEnum):
    """Why a game ended."""

    LAST_ROUND_PLAYED = "LAST_ROUND_PLAYED"
    ONE_PLAYER_LEFT = "ONE_PLAYER_LEFT"
    TURN_LIMIT = "TURN_LIMIT"


class Standing(Value, frozen=True):
    """One seat's result. `dice` is how many it owns, which breaks a tie on points."""

    seat: int
    rank: int
    points: int
    dice: int


class TurnStarted(Value, frozen=True):
    """A seat's turn began. The game has no clock, so the match fills in the `deadline`."""

    seat: int
    turn: int
    phase: Phase
    last_turn: bool
    deadline: datetime | None = None


class PhaseStarted(Value, frozen=True):
    """The turn entered another phase."""

    seat: int
    phase: Phase


class MarkerPlaced(Value, frozen=True):
    """A seat put its marker on a card."""

    seat: int
    card: CardCode


class CardRemoved(Value, frozen=True):
    """A seat removed a top-row card from the game."""

    seat: int
    card: CardCode


class CardDrawn(Value, frozen=True):
    """The pile's first card fills the top row's gap, `slot` places from the left."""

    seat: int
    card: CardCode
    slot: int


class DiceRolled(Value, frozen=True):
    """A seat rolled, and the dice showed these faces."""

    seat: int
    dice: tuple[ShownFace, ...]


class DiceKept(Value, frozen=True):
    """Dice went to the tray."""

    seat: int
    dice: tuple[ShownFace, ...]
    cause: KeepCause


class DieSwapped(Value, frozen=True):
    """A die that showed swap was handed in for one of another colour."""

    seat: int
    given: DieCode
    taken: DieCode


class DieRerolled(Value, frozen=True):
    """The reroll on `die` was used to throw `target`, which landed on `face`."""

    seat: int
    die: DieCode
    target: DieCode
    face: Face


class DieAdjusted(Value, frozen=True):
    """The adjust on `die` was used to turn `target` to `face`."""

    seat: int
    die: DieCode
    target: DieCode
    face: Face


class CardClaimed(Value, frozen=True):
    """A seat claimed a card that its tray fulfilled."""

    seat: int
    card: CardCode
    points: int


class CardPromoted(Value, frozen=True):
    """A top-row card moves into the bottom row's gap, `slot` places from the left."""

    seat: int
    card: CardCode
    slot: int


class OpusMagnumWon(Value, frozen=True):
    """A seat won the Opus Magnum, with the first claim after the pile ran out."""

    seat: int
    points: int


class BonusDieTaken(Value, frozen=True):
    """A seat took a die in place of a card. `die` is None if the supply was empty."""

    seat: int
    die: DieCode | None


class DiceReturned(Value, frozen=True):
    """A seat gave dice back to the supply."""

    seat: int
    dice: tuple[DieCode, ...]


class DieTraded(Value, frozen=True):
    """A die that showed trade was handed in for two dice."""

    seat: int
    given: DieCode
    taken: tuple[DieCode, ...]


class DieExchanged(Value, frozen=True):
    """A coloured die was handed in for a white one."""

    seat: int
    given: DieCode
    taken: DieCode


class TurnEnded(Value, frozen=True):
    """A seat's turn ended."""

    seat: int
    turn: int


class PlayerResigned(Value, frozen=True):
    """A player resigned, and their `dice` went back to the supply."""

    seat: int
    dice: tuple[DieCode, ...]


class PlayerTimedOut(Value, frozen=True):
    """A player ran out of time and left the game, and their `dice` went back to the supply."""

    seat: int
    dice: tuple[DieCode, ...]


class PlayerExpelled(Value, frozen=True):
    """A moderator put a player out of the game, and their `dice` went back to the supply."""

    seat: int
    dice: tuple[DieCode, ...]


class MatchFinished(Value, frozen=True):
    """The game ended with these standings. It does not know the `seed`: the match fills that in."""

    reason: FinishReason
    standings: tuple[Standing, ...]
    seed: str = ""


DepartureEvent: TypeAlias = PlayerResigned | PlayerTimedOut | PlayerExpelled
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
    | DepartureEvent
)
GameEvent: TypeAlias = SeatEvent | MatchFinished
