"""Removing deleted secrets and names from the bytes of SQLite's files."""

from collections.abc import Collection
from contextlib import suppress
from typing import Final

from sqlalchemy import Connection, Table, delete, func, insert, select

from infra.database import tables
from infra.database.database import Database
from infra.database.engines import WAIT_SECONDS
from infra.errors import StorageUnavailable
from infra.ids import new_id

MAX_REWRITTEN_ROWS: Final = 50_000  # moves wait for a rewrite, so a larger table is left to VACUUM
MAX_REWRITTEN_MESSAGES: Final = 5_000  # their rows are larger, and have more indexes
ATTEMPTS: Final = 20
WAIT_MILLISECONDS: Final = 100  # for readers, in each attempt; moves wait too


def scrub(connection: Connection, changed: Collection[Table]) -> None:
    """Call it in the transaction that deleted something from these tables, then `finish_scrubs`."""
    if connection.dialect.name == "sqlite":
        for table in changed:
            _rewrite(connection, table)
        connection.execute(insert(tables.pending_scrubs), {"id": new_id()})


def finish_scrubs(database: Database, attempts: int = ATTEMPTS) -> None:
    """Empties the write-ahead log, which holds old pages until then. It blocks.

    A long reader can prevent that. The scrubs then stay pending, for the housekeeping job.
    """
    if not database.is_sqlite:
        return
    id = tables.pending_scrubs.c.id
    with suppress(StorageUnavailable):
        with database.reading() as connection:
            pending = connection.scalars(select(id).limit(500)).all()
        if pending and any(_truncate_wal(database) for _ in range(attempts)):
            with database.writing() as connection:
                connection.execute(delete(tables.pending_scrubs).where(id.in_(pending)))


def _rewrite(connection: Connection, table: Table) -> None:
    """Writes a table afresh, unless it is too large.

    `secure_delete` wipes a row, but not the copy left behind when a page was once split.
    """
    most = MAX_REWRITTEN_MESSAGES if table is tables.messages else MAX_REWRITTEN_ROWS
    if (connection.scalar(select(func.count()).select_from(table)) or 0) > most:
        return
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
