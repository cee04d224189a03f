"""The application that stores tournaments, within one transaction."""

from typing import Any, Final, cast
from uuid import UUID

import msgspec
from eventsourcing.application import AggregateNotFoundError
from eventsourcing.domain import Aggregate
from eventsourcing.persistence import JSONTranscoder, Transcoding
from sqlalchemy import select

from domain.match.ids import TournamentId
from domain.reasons import Reason
from domain.refusals import Refused
from domain.tournament.rounds import Pairing, Result
from domain.tournament.terms import Terms
from domain.value import Value
from infra.applications.application import TableApplication
from infra.database.tables import tournament_events
from infra.ids import parse_id
from infra.tournaments.tournament import Tournament

# The names are stored.
_VALUES: Final[dict[str, type[Value]]] = {
    "terms.1": Terms,
    "pairing.1": Pairing,
    "result.1": Result,
}


class _ValueAsJson(Transcoding):
    """Stores one of the domain's values in the way that a match's events do."""

    def __init__(self, name: str, kind: type[Value]) -> None:
        self.name, self.type = name, kind

    def encode(self, obj: Value) -> Any:
        return msgspec.to_builtins(obj)

    def decode(self, data: Any) -> Any:
        return msgspec.convert(data, self.type)


class TournamentLog(TableApplication):
    """Loads and saves `Tournament` aggregates."""

    table = tournament_events

    def register_transcodings(self, transcoder: JSONTranscoder) -> None:
        super().register_transcodings(transcoder)
        for name, kind in _VALUES.items():
            transcoder.register(_ValueAsJson(name, kind))

    def load(self, id: TournamentId) -> Tournament:
        """Raises `Refused` if there is none."""
        try:
            if parse_id(id):
                return cast(Tournament, self.repository.get(UUID(id)))
        except AggregateNotFoundError:
            pass
        raise Refused(Reason.NO_SUCH_TOURNAMENT)

    def refresh(self, tournament: Tournament) -> Tournament:
        """A tournament that was loaded earlier, with what has happened since."""
        events = [
            cast(Aggregate.Event, each)
            for each in self.events.get(tournament.id, gt=tournament.version - 1)
        ]
        if not events or events[0].timestamp != tournament.modified_on:
            return self.load(tournament.public_id)  # a failover has lost its last event
        for event in events[1:]:
            event.mutate(tournament)
        return tournament

    def ids(self, after: int = 0) -> list[TournamentId]:
        """The tournaments that have an event above this position."""
        columns = self.table.c
        query = select(columns.originator_id).where(columns.position > after).distinct()
        return sorted(self.connection.scalars(query))

    def head(self) -> int:
        return self.recorder.max_notification_id() or 0
