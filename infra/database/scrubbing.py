"""Removing deleted secrets and names from the bytes of SQLite's files.

`secure_delete` wipes a row, but not the copy left behind when a page was once split. So a table is
written afresh, and then the write-ahead log is emptied, which holds old pages until then.
"""

import asyncio
import time
from collections.abc import Collection
from contextlib import suppress
from functools import partial
from typing import Final

from sqlalchemy import Connection, Table, column, delete, insert, select

from infra.concurrency.single_flight import SharedCall
from infra.database import tables
from infra.database.database import Database
from infra.database.engines import WAIT_SECONDS
from infra.database.table_copies import ROWS_PER_STEP, TableCopy, tables_in_progress
from infra.errors import StorageUnavailable
from infra.ids import new_id

ATTEMPTS: Final = 10
WAIT_MILLISECONDS: Final = 20  # for readers, in each attempt; moves wait too
REST_FACTOR: Final = 4  # after a step, in which moves have the lock

_pending: Final = tables.pending_scrubs


def scrub(connection: Connection, changed: Collection[Table]) -> None:
    """Call it in the transaction that deleted something from these tables.

    It rewrites a small table at once, and leaves the rest to a `Scrubber`.
    """
    if connection.dialect.name != "sqlite":
        return
    in_progress = tables_in_progress(connection)
    for table in changed:
        is_large = connection.scalar(select(1).select_from(table).offset(ROWS_PER_STEP).limit(1))
        if is_large or table.name in in_progress:
            connection.execute(insert(_pending), {"id": new_id(), "table_name": table.name})
        else:
            _rewrite(connection, table)
    connection.execute(insert(_pending), {"id": new_id()})


class Scrubber:
    """Finishes what `scrub` has left, in short steps, and for many deletions at once."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._runs: SharedCall[None, None] = SharedCall()

    async def finish(self) -> None:
        """Returns once every earlier deletion is scrubbed. It goes on if the caller gives up."""
        if self._database.is_sqlite:
            await self._runs.join(lambda _: self._run(), None)

    async def _run(self) -> None:
        database = self._database
        await database.in_writer(partial(empty_the_wal, database))  # which has the rows themselves
        if await database.read(_next_table):
            while seconds := await database.in_writer(self._step):  # noqa: ASYNC110, a rest
                await asyncio.sleep(REST_FACTOR * seconds)
            await database.in_writer(partial(empty_the_wal, database))

    def _step(self) -> float:
        """The seconds for which it held the lock, or 0 if nothing is left to do."""
        with self._database.writing() as connection:
            began = time.perf_counter()
            if (name := _next_table(connection)) is None:
                return 0
            if name not in tables_in_progress(connection):
                connection.execute(delete(_pending).where(_pending.c.table_name == name))
            TableCopy(connection, name).step()
            if not tables_in_progress(connection):
                connection.execute(insert(_pending), {"id": new_id()})
        return time.perf_counter() - began


def empty_the_wal(database: Database) -> None:
    """Empties the write-ahead log if a deletion needs that. It blocks.

    A long reader can prevent it. The scrubs then stay pending, for a later call.
    """
    if not database.is_sqlite:
        return
    id = _pending.c.id
    with suppress(StorageUnavailable):
        with database.reading() as connection:
            query = select(id).where(_pending.c.table_name.is_(None)).limit(500)
            pending = connection.scalars(query).all()
        for _ in range(ATTEMPTS if pending else 0):
            if _truncate_wal(database):
                with database.writing() as connection:
                    connection.execute(delete(_pending).where(id.in_(pending)))
                return
            time.sleep(REST_FACTOR * WAIT_MILLISECONDS / 1000)


def _next_table(connection: Connection) -> str | None:
    """The one in progress, or else the one that has waited longest."""
    waiting = select(_pending.c.table_name).where(_pending.c.table_name.is_not(None))
    first = connection.scalar(waiting.order_by(column("rowid")).limit(1))
    return min(tables_in_progress(connection), default=first)


def _rewrite(connection: Connection, table: Table) -> None:
    for statement in (
        f"CREATE TEMP TABLE kept AS SELECT * FROM {table.name}",
        f"DELETE FROM {table.name}",
        f"INSERT INTO {table.name} SELECT * FROM kept",
        "DROP TABLE kept",
    ):
        connection.exec_driver_sql(statement)


def _truncate_wal(database: Database) -> bool:
    """Tries once. True if it did."""
    with database.write_lock(), database.reading() as connection:
        run = connection.exec_driver_sql
        connection.rollback()
        run(f"PRAGMA busy_timeout = {WAIT_MILLISECONDS}")
        try:
            return not run("PRAGMA wal_checkpoint(TRUNCATE)").one().busy
        finally:
            run(f"PRAGMA busy_timeout = {WAIT_SECONDS * 1000}")
