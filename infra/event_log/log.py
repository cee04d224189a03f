"""Appending to the log and reading it."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, NamedTuple

from eventsourcing import persistence
from sqlalchemy import BigInteger, and_, column, func, or_, select

from domain.match.entry import Entry, decode_entry, encode_entry
from domain.match.event_types import stored_names
from domain.match.events import Event
from domain.match.ids import MatchId
from infra.database.database import Database
from infra.errors import StorageUnavailable, first_line
from infra.event_log import events_table
from infra.event_log.sqlite import SQLiteRecorder

if TYPE_CHECKING:
    from infra.event_log.postgres import PostgresRecorder


class Conflict(Exception):
    """Someone else has already stored an event with that match and version."""


class EventRow(NamedTuple):
    """An event as the log holds it. `stored` is its entry's JSON."""

    match_id: MatchId
    version: int
    type: str
    stored: bytes

    @classmethod
    def of(cls, match_id: MatchId, entry: Entry) -> "EventRow":
        return cls(match_id, entry.version, entry.type, encode_entry(entry))


class LoggedEntry(NamedTuple):
    """An entry with its `position` among those of all matches. Positions rise, with gaps."""

    position: int
    match_id: MatchId
    entry: Entry


class Changes(NamedTuple):
    """A summary of the log up to `position`: each match's last version, and the types seen."""

    position: int
    versions: dict[MatchId, int]
    types: set[str]


class EventLog:
    """The events of all matches, in the order of commit.

    Every method blocks: from the event loop, use `Database.in_reader`.
    """

    def __init__(self, database: Database) -> None:
        self._database = database
        with _translating_errors():
            self._recorder = _recorder_for(database)
        self._position = column("rowid" if database.is_sqlite else "notification_id", BigInteger)

    def create_table(self) -> None:
        with _translating_errors():
            self._recorder.create_table()

    def append(self, rows: Sequence[EventRow]) -> None:
        """Stores all of the rows durably, or none. Raises `Conflict` if a version is taken."""
        events = [persistence.StoredEvent(*row) for row in rows]
        with self._database.write_lock(), _translating_errors():
            self._recorder.insert_events(events)

    def rows(self, match_id: MatchId, after: int = 0, limit: int | None = None) -> list[EventRow]:
        """One match's undecoded rows above the version `after`."""
        with _translating_errors():
            events = self._recorder.select_events(match_id, gt=after, limit=limit)
        return [_row(event) for event in events]

    def read(self, match_id: MatchId, after: int = 0, limit: int | None = None) -> list[Entry]:
        """One match's entries above the version `after`."""
        return [decode_entry(row.stored) for row in self.rows(match_id, after, limit)]

    def read_many(self, after: Mapping[MatchId, int]) -> dict[MatchId, list[Entry]]:
        """Several matches' entries above the given versions, in one statement."""
        events = events_table.events.c
        wanted = [
            and_(events.originator_id == match_id, events.originator_version > version)
            for match_id, version in after.items()
        ]
        query = select(events.originator_id, events.state).where(or_(*wanted))
        found: dict[MatchId, list[Entry]] = {match_id: [] for match_id in after}
        with self._database.reading() as connection:
            for match_id, stored in connection.execute(query.order_by(events.originator_version)):
                found[match_id].append(decode_entry(stored))
        return found

    def tail_rows(
        self, after: int, limit: int, types: Collection[type[Event]] = (), up_to: int | None = None
    ) -> list[tuple[int, EventRow]]:
        """Rows of all matches above the position `after`, with their positions, in order."""
        topics = [name for event_type in types for name in stored_names(event_type)]
        with _translating_errors():
            found = self._recorder.select_notifications(after + 1, limit, up_to, topics)
        return [(event.id, _row(event)) for event in found]

    def tail(
        self, after: int, limit: int, types: Collection[type[Event]] = (), up_to: int | None = None
    ) -> list[LoggedEntry]:
        """Like `tail_rows`, but decoded. Empty `types` means all, and `up_to` is inclusive."""
        return [
            LoggedEntry(position, row.match_id, decode_entry(row.stored))
            for position, row in self.tail_rows(after, limit, types, up_to)
        ]

    def head(self) -> int:
        """The last position. Everything below it is committed, since appends take turns."""
        with _translating_errors():
            return self._recorder.max_notification_id() or 0

    def changes(self, after: int) -> Changes:
        """A summary of the events above the position `after`, at most 100,000 at a time."""
        events = events_table.events.c
        # The subquery makes the database start from the position, not scan by the groups' index.
        recent = (
            select(self._position, events.originator_id, events.originator_version, events.topic)
            .where(self._position > after)
            .order_by(self._position)
            .limit(100_000)
            .subquery()
        )
        position, match_id, version, topic = recent.c
        query = select(func.max(position), match_id, func.max(version), topic)
        with self._database.reading() as connection:
            groups = connection.execute(
                query.group_by(match_id, topic).order_by(func.max(position))
            )
            rows = groups.all()
        return Changes(
            position=rows[-1][0] if rows else after,
            versions={row[1]: row[2] for row in rows},
            types={row[3] for row in rows},
        )

    def close(self) -> None:
        self._recorder.datastore.close()


def _row(event: persistence.StoredEvent) -> EventRow:
    # A row edited in SQL can come back as text, and the audit must still be able to read it.
    state: bytes | str = event.state
    stored = state.encode() if isinstance(state, str) else state
    match_id = MatchId(str(event.originator_id))
    return EventRow(match_id, event.originator_version, event.topic, stored)


@contextmanager
def _translating_errors() -> Iterator[None]:
    """Turns the library's errors into `Conflict` and `StorageUnavailable`."""
    try:
        yield
    except persistence.IntegrityError as error:
        raise Conflict from error
    except persistence.PersistenceError as error:
        raise StorageUnavailable(first_line(error)) from error


def _recorder_for(database: Database) -> "SQLiteRecorder | PostgresRecorder":
    if database.is_sqlite:
        return SQLiteRecorder(database)
    from infra.event_log.postgres import PostgresRecorder  # its driver is an extra

    return PostgresRecorder(database)
