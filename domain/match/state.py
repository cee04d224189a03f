"""The state of a match, as its events have left it. It holds no secret."""

from datetime import datetime
from enum import StrEnum
from typing import Final

from domain.game.events import MatchFinished
from domain.game.position import Position
from domain.match.departures import Departure
from domain.match.events import CancelReason, TableArranged
from domain.match.ids import MatchId, PlayerId, TournamentId
from domain.match.options import BotLevel, Options
from domain.reasons import Reason
from domain.refusals import Refused
from domain.value import Value


class MatchStatus(StrEnum):
    """Where a match is in its life. An OPEN match is a lobby."""

    OPEN = "OPEN"
    PLAYING = "PLAYING"
    FINISHED = "FINISHED"
    CANCELLED = "CANCELLED"


_STAGES: Final = {
    MatchStatus.OPEN: Reason.MATCH_NOT_STARTED,
    MatchStatus.PLAYING: Reason.MATCH_UNDER_WAY,
    MatchStatus.FINISHED: Reason.MATCH_OVER,
    MatchStatus.CANCELLED: Reason.MATCH_CANCELLED,
}


class Participant(Value, frozen=True):
    """Who sits in a seat. `bot` is the level of one of the server's bots, or else None."""

    player: PlayerId
    entropy: str
    bot: BotLevel | None


class Match(Value, frozen=True, omit_defaults=True):
    """A match after its first `version` events. `position` is None until the game starts.

    `participants` are in seat order. Until an arranged table is full, there may be gaps.
    """

    id: MatchId
    options: Options
    commitment: str
    rules_version: int
    chance_version: int
    rematch_of: MatchId | None
    created_at: datetime
    updated_at: datetime
    version: int
    head: str  # the last event's hash
    status: MatchStatus = MatchStatus.OPEN
    participants: tuple[Participant, ...] = ()
    removed: tuple[PlayerId, ...] = ()
    started_at: datetime | None = None
    position: Position | None = None
    deadline: datetime | None = None
    times_given: int = 0  # in this turn
    result: MatchFinished | None = None
    cancel_reason: CancelReason | None = None
    declined_by: PlayerId | None = None
    revealed_seed: str | None = None
    departures: tuple[Departure, ...] = ()  # one for each of `position.departed`
    arrangement: TableArranged | None = None

    @property
    def players(self) -> tuple[PlayerId, ...]:
        return tuple(participant.player for participant in self.participants)

    @property
    def entropy(self) -> tuple[str, ...]:
        return tuple([participant.entropy for participant in self.participants])

    @property
    def host(self) -> PlayerId:
        return self.arrangement.players[0] if self.arrangement else self.participants[0].player

    @property
    def invited(self) -> tuple[PlayerId, ...]:
        """Those who have not taken the seat that is reserved for them."""
        reserved = self.arrangement.players if self.arrangement else ()
        return tuple(player for player in reserved if player not in self.players)

    @property
    def tournament(self) -> TournamentId | None:
        return self.arrangement.tournament if self.arrangement else None

    @property
    def is_full(self) -> bool:
        return len(self.participants) >= self.options.max_players

    @property
    def is_rated(self) -> bool:
        return self.options.rated and not any(each.bot for each in self.participants)

    @property
    def has_ended(self) -> bool:
        return self.revealed_seed is not None

    @property
    def on_turn(self) -> Participant | None:
        if self.position is None or self.position.active_seat is None:
            return None
        return self.participants[self.position.active_seat]

    def require(self, status: MatchStatus) -> None:
        """Raises `Refused` unless the match is at this stage."""
        if self.status is not status:
            raise Refused(_STAGES[self.status])

    def departure_of(self, seat: int) -> Departure | None:
        """How the seat's player left the game, or None if they have not."""
        departed = self.position.departed if self.position else ()
        return self.departures[departed.index(seat)] if seat in departed else None

    def seat_of(self, player: PlayerId | None) -> int | None:
        for seat, participant in enumerate(self.participants):
            if participant.player == player:
                return self.arrangement.players.index(player) if self.arrangement else seat
        return None
