"""The events of a match that lie outside its game. They name players by id alone.

These shapes are stored for ever. To change one, see event_types.py.
"""

from datetime import datetime
from enum import StrEnum
from typing import TypeAlias

from domain.game.events import GameEvent
from domain.game.setup import Setup
from domain.match.ids import MatchId, PlayerId, TournamentId
from domain.match.options import BotLevel, Options
from domain.value import Value


class CancelReason(StrEnum):
    """What cancelled a match: its host or organiser, its closing time, an operator, or a guest."""

    HOST = "HOST"
    EXPIRED = "EXPIRED"
    OPERATOR = "OPERATOR"
    DECLINED = "DECLINED"


class MatchCreated(Value, frozen=True):
    """A lobby was opened. `commitment` is the hash of the match's secret seed."""

    match_id: MatchId
    options: Options
    commitment: str
    rules_version: int
    chance_version: int
    rematch_of: MatchId | None


class TableArranged(Value, frozen=True):
    """Each seat was reserved for one of `players`. It follows the creation at once."""

    organizer: PlayerId
    players: tuple[PlayerId, ...]
    closes_at: datetime | None
    tournament: TournamentId | None
    round: int | None


class PlayerJoined(Value, frozen=True):
    """A player took a seat. `bot` is the level of one of the server's bots, or else None."""

    seat: int
    player: PlayerId
    entropy: str
    bot: BotLevel | None


class PlayerLeft(Value, frozen=True):
    """Someone left the lobby, or the host `removed` them. Later seats move up by one."""

    seat: int
    player: PlayerId
    removed: bool


class MatchStarted(Value, frozen=True):
    """The game began. `players` and `entropy` are in seat order."""

    players: tuple[PlayerId, ...]
    entropy: tuple[str, ...]
    rated: bool
    setup: Setup


class ClockRestarted(Value, frozen=True):
    """The player on turn got a fresh clock, because the service had been down."""

    seat: int
    deadline: datetime


class TimeGiven(Value, frozen=True):
    """The seat `giver` added one turn's time to the clock of the seat on turn."""

    seat: int
    giver: int
    deadline: datetime


class MatchCancelled(Value, frozen=True):
    """The match ended without a result, and its `seed` is revealed."""

    reason: CancelReason
    seed: str


Event: TypeAlias = (
    MatchCreated
    | TableArranged
    | PlayerJoined
    | PlayerLeft
    | MatchStarted
    | ClockRestarted
    | TimeGiven
    | MatchCancelled
    | GameEvent
)
