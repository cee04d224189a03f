"""Building a projection again in a second set of tables, which then takes the first one's place.

All of its state is in the database. So an interrupted rebuild goes on where it stopped, and two
at once share the work.
"""

import secrets
import time
from typing import Any, Final

from sqlalchemy import Connection, column, delete, inspect, select, table, tuple_
from sqlalchemy.exc import OperationalError

from infra.store import Store
from projections.cursor import Cursor, CursorMismatch
from projections.projection import BaseProjection, Tables

_RETIRED: Final = "retired_"
_ROWS_AT_A_TIME: Final = 2000
_LOCK_NOT_AVAILABLE: Final = "55P03"


def rebuild_name(kind: type[BaseProjection[Any]]) -> str:
    """The name of a rebuild's cursor. One for an earlier version is never taken up."""
    return f"{kind.name}_next_{kind.version}"


class Rebuild:
    """One projection's rebuild. Call `begin`, then `step` until it returns False."""

    def __init__(self, store: Store, kind: type[BaseProjection[Any]]) -> None:
        self._store = store
        self._kind = kind
        self._suffix = f"_next_{kind.version}"
        self.live = Cursor(kind.name, kind(store, Tables()))
        self.next = self._second_set()

    @property
    def position(self) -> int | None:
        """How far in the log the new tables have got, or None if no rebuild is under way."""
        state = self.next.read()
        return state.position if state else None

    def begin(self, *, unless_current: bool = False) -> bool:
        """Creates the second set of tables, unless a rebuild is under way. True if it did.

        With `unless_current`, it also does nothing if the tables in use have this version.
        """
        with self._store.database.changing_schema() as connection:
            if self.next.lock(connection):
                return False
            live = self.live.lock(connection)
            if unless_current and live and live.version == self._kind.version:
                return False
            self._start_afresh(connection)
        return True

    def step(self) -> bool:
        """Applies one batch, and swaps the tables after the last. False once that is done."""
        position = self.position
        if position is not None and (self._advance(position) or not self._swap()):
            self._let_moves_through(self.next.seconds_locked)
            return True
        self._discard_retired()
        return False

    def _start_afresh(self, connection: Connection) -> None:
        self.next = self._second_set()  # with new names for the indexes, which outlast a swap
        self.next.create(connection)

    def _second_set(self) -> Cursor:
        return Cursor(rebuild_name(self._kind), self._kind(self._store, Tables(self._suffix)))

    def _advance(self, position: int) -> bool:
        """Applies one batch, or starts over if the log has changed under the new tables."""
        try:
            return self.next.advance(position)
        except CursorMismatch:
            with self._store.database.changing_schema() as connection:
                if self.next.lock(connection) == (self._kind.version, position):
                    self._start_afresh(connection)
            return True

    def _swap(self) -> bool:
        """Puts the new tables in place of the old. False if readers were in the way."""
        database = self._store.database
        with database.changing_schema() as connection:
            built, live = self.next.lock(connection), self.live.lock(connection)
            if built is None or live is None:
                return True  # another process has done it
            # No figure may go back in time, and the old tables may just have moved ahead.
            position = max(built.position, min(live.position, self._store.log.head()))
            position = self.next.apply_all(connection, built.position, position)
            try:
                self._rename(connection)
            except OperationalError as error:
                if getattr(error.orig, "sqlstate", None) != _LOCK_NOT_AVAILABLE:
                    raise
                connection.rollback()
                return False
            self.live.move(connection, position)
            self.next.delete(connection)
        return True

    def _rename(self, connection: Connection) -> None:
        run = connection.exec_driver_sql
        existing = inspect(connection).get_table_names()
        if not self._store.database.is_sqlite:
            # Readers queue behind a waiting rename, and one of them could deadlock with it.
            run("SET LOCAL lock_timeout = '100ms'")
        for name in self.live.projection.tables.metadata.tables:
            if name in existing and self._store.database.is_sqlite:
                run(f"ALTER TABLE {name} RENAME TO {_RETIRED}{secrets.token_hex(8)}")
            elif name in existing:
                run(f"DROP TABLE {name}")
            run(f"ALTER TABLE {name}{self._suffix} RENAME TO {name}")

    def _discard_retired(self) -> None:
        """Drops the old tables on SQLite, a few rows at a time.

        Dropping a large table at once would hold up all moves.
        """
        while self._store.database.is_sqlite:
            with self._store.database.writing() as connection:
                started = time.monotonic()
                names = inspect(connection).get_table_names()
                name = next((name for name in names if name.startswith(_RETIRED)), None)
                if name is None:
                    return
                key = inspect(connection).get_pk_constraint(name)["constrained_columns"]
                retired = table(name, *map(column, key or ["rowid"]))
                some = select(retired).limit(_ROWS_AT_A_TIME).correlate(None)
                deleted = connection.execute(delete(retired).where(tuple_(*retired.c).in_(some)))
                if deleted.rowcount < _ROWS_AT_A_TIME:
                    connection.exec_driver_sql(f"DROP TABLE {name}")
            self._let_moves_through(time.monotonic() - started)

    def _let_moves_through(self, seconds_locked: float) -> None:
        """On SQLite, sleeps for as long as the lock was just held.

        Another process only polls for SQLite's lock, so it must often find it free.
        """
        if self._store.database.is_sqlite:
            time.sleep(seconds_locked)
