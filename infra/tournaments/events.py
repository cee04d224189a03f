"""The events of a tournament. These topics and shapes are stored for ever."""

from typing import Any
from uuid import UUID

from eventsourcing.domain import Aggregate
from eventsourcing.utils import register_topic
from msgspec.structs import replace

from domain.match.ids import MatchId, PlayerId
from domain.tournament.rounds import Pairing, Result, Round
from infra.tournaments.state import (
    Entrant,
    EntrantStatus,
    State,
    TournamentCancelReason,
    TournamentStatus,
)


class TournamentEvent(Aggregate.Event):
    """The base of all but the first."""

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        # The library does this only for events that are defined inside an aggregate's class.
        if topic := vars(cls).get("TOPIC"):
            register_topic(topic, cls)

    def apply(self, aggregate: Any) -> None:
        self.change(aggregate.state)

    def change(self, state: State) -> None:
        raise NotImplementedError


class Requested(TournamentEvent):
    """What a player or the organiser asked for, or the server if `by` is None."""

    by: PlayerId | None
    request_id: str | None

    def apply(self, aggregate: Any) -> None:
        super().apply(aggregate)
        if self.request_id:
            aggregate.requests[self.by, self.request_id] = self


class Joined(Requested):
    TOPIC = "tournament-joined.1"
    player: PlayerId
    entropy: str

    def change(self, state: State) -> None:
        entrant = state.entrants.setdefault(self.player, Entrant())
        entrant.status, entrant.last_missed, entrant.is_banned = EntrantStatus.ENTERED, None, False
        entrant.entropy.append(self.entropy)


class Left(Requested):
    """The server does this for a player who is banned or erased."""

    TOPIC = "tournament-left.1"
    player: PlayerId

    def change(self, state: State) -> None:
        state.withdraw(self.player, EntrantStatus.WITHDRAWN, self.timestamp)


class Removed(Requested):
    TOPIC = "entrant-removed.1"
    player: PlayerId

    def change(self, state: State) -> None:
        state.withdraw(self.player, EntrantStatus.REMOVED, self.timestamp)


class Missed(TournamentEvent):
    """A player ran out of time without a move."""

    TOPIC = "entrant-missed-match.1"
    player: PlayerId
    match_id: MatchId

    def change(self, state: State) -> None:
        entrant = state.entrants[self.player]
        entrant.missed.add(self.match_id)
        entrant.last_missed = self.match_id
        if entrant.status is EntrantStatus.ENTERED:
            state.withdraw(self.player, EntrantStatus.WITHDRAWN, self.timestamp)


class BanNoted(TournamentEvent):
    """A player's account was banned, or the ban was lifted. It can come after the end."""

    TOPIC = "entrant-ban-noted.1"
    player: PlayerId
    is_banned: bool

    def change(self, state: State) -> None:
        state.entrants[self.player].is_banned = self.is_banned


class Edited(Requested):
    """`changes` are by the names in `Terms`. A new title shows here only as the event itself."""

    TOPIC = "tournament-edited.1"
    changes: dict[str, Any]

    def change(self, state: State) -> None:
        state.terms, state.edited_at = replace(state.terms, **self.changes), self.timestamp
        state.edits += 1


class RoundReleased(Requested):
    """The organiser has started the round with this number by hand."""

    TOPIC = "round-released.1"
    number: int

    def change(self, state: State) -> None:
        state.released_round, state.round_changed_at = self.number, self.timestamp


class Started(Requested):
    TOPIC = "tournament-started.1"
    drawn: list[PlayerId]

    def change(self, state: State) -> None:
        state.status, state.started_at = TournamentStatus.PLAYING, self.timestamp
        state.drawn = self.drawn


class RoundEvent(TournamentEvent):
    """What happened in the round with this number, from 1."""

    round: int


class RoundPaired(RoundEvent):
    """The ids of its matches follow from `namespace`."""

    TOPIC = "round-paired.1"
    class_version = 2

    pairing: Pairing
    namespace: UUID

    @staticmethod
    def upcast_v1_v2(stored: dict[str, Any]) -> None:
        stored["namespace"] = stored["originator_id"]

    def change(self, state: State) -> None:
        state.rounds.append(Round(self.pairing, results={}))
        state.namespaces.append(self.namespace)
        state.round_changed_at = self.timestamp


class RoundSeated(RoundEvent):
    """All of the round's matches have started."""

    TOPIC = "round-seated.1"

    def change(self, state: State) -> None:
        state.seated_rounds = self.round


class TableEnded(RoundEvent):
    """A later one for the same table replaces it, as after a void."""

    TOPIC = "table-ended.1"
    table: int
    result: Result

    def change(self, state: State) -> None:
        round = state.rounds[self.round - 1]
        statuses = (state.entrants[player].status for player in round.pairing.tables[self.table])
        if not round.is_decided(self.table) and EntrantStatus.ENTERED in statuses:
            state.round_changed_at = self.timestamp
        round.results[self.table] = self.result


class Finished(TournamentEvent):
    TOPIC = "tournament-finished.1"

    def change(self, state: State) -> None:
        state.status, state.ended_at = TournamentStatus.FINISHED, self.timestamp


class Cancelled(Requested):
    TOPIC = "tournament-cancelled.1"
    reason: str

    def change(self, state: State) -> None:
        state.status, state.ended_at = TournamentStatus.CANCELLED, self.timestamp
        state.cancel_reason = TournamentCancelReason(self.reason)
