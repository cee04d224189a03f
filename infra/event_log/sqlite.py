"""The log on SQLite."""

import sqlite3
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import chain
from pathlib import Path
from typing import Final, TypeVar

from eventsourcing.persistence import IntegrityError, OperationalError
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
from infra.event_log.events_table import TABLE, Joined, joining
from infra.event_log.rows import EventRow, Head

T = TypeVar("T")

_MOST_PARAMETERS: Final = 999  # of a statement, in older SQLite
_ROWS_PER_STATEMENT: Final = 200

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
            db_name=name, lock_timeout=WAIT_SECONDS, pool_size=THREADS + 2
        )
        super().__init__(datastore, events_table_name=TABLE)

    def lacking(self, heads: Sequence[Head]) -> list[MatchId]:
        with self.datastore.transaction(commit=False) as cursor:
            return _lacking(cursor, heads)

    def joined(self, match_id: MatchId) -> Joined:
        with self.datastore.transaction(commit=False) as cursor:
            cursor.execute(_JOINED, [match_id])
            return Joined(*cursor.fetchone())

    def append(self, rows: Sequence[EventRow], after: Sequence[Head]) -> bool:
        """False if a version is taken, or a predecessor is gone. One thread at a time may call it.

        All but the largest take one statement, since the thread waits for the GIL after each.
        """
        try:
            if len(rows) * 4 + len(after) * 3 <= _MOST_PARAMETERS:
                return _insert(self._appender, rows, after)
            with self.datastore.transaction(commit=True) as cursor:
                for some in _chunks(rows):
                    _insert(cursor, some, ())
                # Only now, since a transaction that begins by reading does not wait for the lock.
                if _lacking(cursor, after):
                    raise IntegrityError
        except (IntegrityError, sqlite3.IntegrityError):
            return False
        except sqlite3.Error as error:
            raise OperationalError(error) from error
        return True

    @cached_property
    def _appender(self) -> SQLiteCursor:
        """A cursor whose connection is never given back. The pool closes it at the end."""
        return self.datastore.pool.get_connection().cursor()


class _ConfiguredPool(SQLiteConnectionPool):
    """The library's pool, whose connections get the same settings as all of ours."""

    def _create_connection(self) -> SQLiteConnection:
        connection = super()._create_connection()
        with connection.cursor() as cursor:
            configure_sqlite(cursor.execute)
        return connection


def _insert(cursor: SQLiteCursor, rows: Sequence[EventRow], after: Sequence[Head]) -> bool:
    cursor.execute(_inserting(len(rows), len(after)), [*chain(*rows, *after)])
    return bool(cursor.sqlite_cursor.rowcount)


@lru_cache
def _inserting(rows: int, heads: int) -> str:
    insert = f"INSERT INTO {TABLE} SELECT * FROM (VALUES {', '.join(['(?, ?, ?, ?)'] * rows)})"
    return f"{insert} WHERE NOT EXISTS ({_finding_lacking(heads)})" if heads else insert


def _finding_lacking(heads: int) -> str:
    return _LACKING.format(places=", ".join(["(?, ?, ?)"] * heads))


def _lacking(cursor: SQLiteCursor, heads: Sequence[Head]) -> list[MatchId]:
    found = []
    for some in _chunks(heads):
        cursor.execute(_finding_lacking(len(some)), [*chain(*some)])
        found += [match_id for (match_id,) in cursor.fetchall()]
    return found


def _chunks(rows: Sequence[T]) -> Iterator[Sequence[T]]:
    for start in range(0, len(rows), _ROWS_PER_STATEMENT):
        yield rows[start : start + _ROWS_PER_STATEMENT]
