"""The log of all events. This is the only module that speaks to `eventsourcing`.

Every method blocks. From the event loop, go through `Database.in_reader`.
"""

from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any, Final, NamedTuple

from eventsourcing import persistence
from eventsourcing.sqlite import SQLiteApplicationRecorder, SQLiteCursor, SQLiteDatastore
from eventsourcing.utils import retry
from sqlalchemy import BigInteger, LargeBinary, Text, and_, column, func, or_, select, table

from domain.match.entry import Entry, decode_entry, encode_entry
from domain.match.event_types import stored_names
from domain.match.events import Event
from domain.match.options import MatchId
from infra.database import READERS, WAIT_SECONDS, WRITERS, Database
from infra.errors import StorageUnavailable, first_line

if TYPE_CHECKING:
    from eventsourcing.postgres import PostgresApplicationRecorder

TABLE: Final = "events"
_ROWS_PER_INSERT: Final = 200  # older SQLite takes 999 parameters

# Appends take turns, so that positions are committed in order. The library would lock the table
# over several round trips, which lets a busy replica, or a vacuum, hold up all the others.
_APPEND: Final = f"""
    INSERT INTO public.{TABLE} (originator_id, originator_version, topic, state)
    SELECT * FROM unnest(%b::text[], %b::bigint[], %b::text[], %b::bytea[])
    WHERE (SELECT pg_advisory_xact_lock({int.from_bytes(b"ciub log")})) IS NOT NULL
"""


class Conflict(Exception):
    """Someone else has already stored an event with that match and version."""


class Row(NamedTuple):
    """An event as the log holds it. `stored` is its entry's JSON."""

    match_id: MatchId
    version: int
    type: str
    stored: bytes

    @classmethod
    def of(cls, match_id: MatchId, entry: Entry) -> "Row":
        return cls(match_id, entry.version, entry.type, encode_entry(entry))


class Notice(NamedTuple):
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
    def __init__(self, database: Database) -> None:
        self._database = database
        with _translated():
            self._recorder = _sqlite(database) if database.is_sqlite else _postgres(database)
        self._position = column("rowid" if database.is_sqlite else "notification_id", BigInteger)
        self._table = table(
            TABLE,
            column("originator_id", Text),
            column("originator_version", BigInteger),
            column("topic", Text),
            column("state", LargeBinary),
        )

    def create_table(self) -> None:
        with _translated():
            self._recorder.create_table()

    def append(self, rows: Sequence[Row]) -> None:
        """Stores all of them durably, or none."""
        events = [persistence.StoredEvent(*row) for row in rows]
        with self._database.turn_to_write(), _translated():
            self._recorder.insert_events(events)

    def rows(self, match_id: MatchId, after: int = 0, limit: int | None = None) -> list[Row]:
        with _translated():
            events = self._recorder.select_events(match_id, gt=after, limit=limit)
        return [_row(event) for event in events]

    def read(self, match_id: MatchId, after: int = 0, limit: int | None = None) -> list[Entry]:
        return [decode_entry(row.stored) for row in self.rows(match_id, after, limit)]

    def read_many(self, after: Mapping[MatchId, int]) -> dict[MatchId, list[Entry]]:
        """Several matches' entries above the given versions, in one statement."""
        events = self._table.c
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
    ) -> list[tuple[int, Row]]:
        """Rows of all matches with their positions, in the order of commit."""
        topics = [name for event_type in types for name in stored_names(event_type)]
        with _translated():
            found = self._recorder.select_notifications(after + 1, limit, up_to, topics)
        return [(event.id, _row(event)) for event in found]

    def tail(
        self, after: int, limit: int, types: Collection[type[Event]] = (), up_to: int | None = None
    ) -> list[Notice]:
        return [
            Notice(position, row.match_id, decode_entry(row.stored))
            for position, row in self.tail_rows(after, limit, types, up_to)
        ]

    def head(self) -> int:
        """The last position. Everything below it is committed, since appends take turns."""
        with _translated():
            return self._recorder.max_notification_id() or 0

    def changes(self, after: int) -> Changes:
        events = self._table.c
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


def _row(event: persistence.StoredEvent) -> Row:
    # A row edited in SQL can come back as text, and the audit must still be able to read it.
    state: bytes | str = event.state
    stored = state.encode() if isinstance(state, str) else state
    return Row(str(event.originator_id), event.originator_version, event.topic, stored)


@contextmanager
def _translated() -> Iterator[None]:
    try:
        yield
    except persistence.IntegrityError as error:
        raise Conflict from error
    except persistence.PersistenceError as error:
        raise StorageUnavailable(first_line(error)) from error


class _SQLiteRecorder(SQLiteApplicationRecorder):
    """Inserts many rows a statement: after each one, the thread has to wait for the GIL again."""

    def _insert_events(
        self, c: SQLiteCursor, stored_events: Sequence[persistence.StoredEvent], **_: Any
    ) -> None:
        for start in range(0, len(stored_events), _ROWS_PER_INSERT):
            events = stored_events[start : start + _ROWS_PER_INSERT]
            values = [(e.originator_id, e.originator_version, e.topic, e.state) for e in events]
            places = ", ".join(["(?, ?, ?, ?)"] * len(events))
            c.execute(f"INSERT INTO {TABLE} VALUES {places}", list(chain(*values)))


def _sqlite(database: Database) -> SQLiteApplicationRecorder:
    datastore = SQLiteDatastore(
        Path(str(database.url.database)).as_uri(),
        lock_timeout=WAIT_SECONDS,
        pool_size=READERS + WRITERS + 1,
        originator_id_type="text",
    )
    return _SQLiteRecorder(datastore, events_table_name=TABLE)


def _postgres(database: Database) -> "PostgresApplicationRecorder":
    from eventsourcing.postgres import PostgresApplicationRecorder, PostgresDatastore

    from infra.log_pool import LogPool

    datastore = PostgresDatastore(
        dbname="",
        host="",
        port="",
        user="",
        password="",
        originator_id_type="text",
    )
    datastore.pool = LogPool(database.url)  # type: ignore[assignment]

    class Recorder(PostgresApplicationRecorder):
        @retry(persistence.OperationalError, max_attempts=2)  # a pooled connection may be stale
        def insert_events(self, stored_events: Sequence[persistence.StoredEvent], **_: Any) -> None:
            rows = [
                (e.originator_id, e.originator_version, e.topic, e.state) for e in stored_events
            ]
            if rows:
                with datastore.get_connection() as connection:
                    connection.execute(_APPEND, [*map(list, zip(*rows, strict=True))], prepare=True)

    return Recorder(datastore, events_table_name=TABLE)
