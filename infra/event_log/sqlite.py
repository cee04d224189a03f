"""The log on SQLite."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, Final, TypeVar

from eventsourcing.persistence import IntegrityError, StoredEvent
from eventsourcing.sqlite import (
    SQLiteApplicationRecorder,
    SQLiteConnection,
    SQLiteConnectionPool,
    SQLiteCursor,
    SQLiteDatastore,
)

from domain.match.ids import MatchId
from infra.database.database import WAIT_SECONDS, Database
from infra.database.engines import THREADS
from infra.database.sqlite_settings import configure_sqlite
from infra.event_log.events_table import TABLE, Joined, joining, values_of
from infra.event_log.rows import Head

T = TypeVar("T")

_ROWS_PER_STATEMENT: Final = 200  # older SQLite takes 999 parameters

_LACKING: Final = f"""
    SELECT column1 FROM (VALUES {{places}}) WHERE NOT EXISTS (
        SELECT 1 FROM {TABLE} WHERE originator_id = column1 AND originator_version = column2
        AND instr(CAST(state AS BLOB), CAST(column3 AS BLOB))
    )
"""

_JOINED: Final = joining("CAST(group_concat(state) {} AS BLOB)", "?")


class SQLiteRecorder(SQLiteApplicationRecorder):
    """The library's recorder, with our settings, and an insert that checks what it follows."""

    def __init__(self, database: Database) -> None:
        name = Path(str(database.url.database)).as_uri()
        datastore = SQLiteDatastore(name, originator_id_type="text")
        datastore.pool = _ConfiguredPool(
            db_name=name, lock_timeout=WAIT_SECONDS, pool_size=THREADS + 1
        )
        super().__init__(datastore, events_table_name=TABLE)

    def lacking(self, heads: Sequence[Head]) -> list[MatchId]:
        with self.datastore.transaction(commit=False) as cursor:
            return _lacking(cursor, heads)

    def joined(self, match_id: MatchId) -> Joined:
        with self.datastore.transaction(commit=False) as cursor:
            cursor.execute(_JOINED, [match_id])
            return Joined(*cursor.fetchone())

    def _insert_events(
        self,
        c: SQLiteCursor,
        stored_events: Sequence[StoredEvent],
        after: Sequence[Head] = (),
        **_: Any,
    ) -> None:
        """Inserts many rows a statement, since the thread waits for the GIL after each one."""
        for events in _chunks(stored_events):
            places = ", ".join(["(?, ?, ?, ?)"] * len(events))
            values = [value for event in events for value in values_of(event)]
            c.execute(f"INSERT INTO {TABLE} VALUES {places}", values)
        # Only now, since a transaction that begins by reading does not wait for the write lock.
        if _lacking(c, after):
            raise IntegrityError("an event's predecessor is gone")


class _ConfiguredPool(SQLiteConnectionPool):
    """The library's pool, whose connections get the same settings as all of ours."""

    def _create_connection(self) -> SQLiteConnection:
        connection = super()._create_connection()
        with connection.cursor() as cursor:
            configure_sqlite(cursor.execute)
        return connection


def _lacking(cursor: SQLiteCursor, heads: Sequence[Head]) -> list[MatchId]:
    found = []
    for some in _chunks(heads):
        places = ", ".join(["(?, ?, ?)"] * len(some))
        cursor.execute(_LACKING.format(places=places), [value for head in some for value in head])
        found += [match_id for (match_id,) in cursor.fetchall()]
    return found


def _chunks(rows: Sequence[T]) -> Iterator[Sequence[T]]:
    for start in range(0, len(rows), _ROWS_PER_STATEMENT):
        yield rows[start : start + _ROWS_PER_STATEMENT]
