"""What the tables need beside the new records, from a server or else from a database."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ciub.parallel import cores, in_parallel
from ciub.records.all_results import all_records, remote
from ciub.records.files import RecordLine
from ciub.records.server_access import ServerAccess
from ciub.tables.changing import ChangingRows
from ciub.tables.parquet import lacking_tables, match_ids_in
from ciub.tables.rows import Rows, rows_of
from ciub.tables.served_rows import ServedRows
from infra.cursors import result_cursor


def earlier_rows(folder: Path, database_url: str, access: ServerAccess | None) -> Iterator[Rows]:
    """The rows of a folder's matches in any table that the folder lacks."""
    if not (lacking := lacking_tables(folder)):
        return
    cursors = dict.fromkeys(map(result_cursor, match_ids_in(folder)))

    def lines() -> Iterator[RecordLine]:
        for line in all_records(database_url, access, None):
            if line.cursor in cursors:
                yield line
            if line.cursor == next(reversed(cursors)):
                return

    for rows in in_parallel(rows_of, lines(), cores()):
        yield {name: rows[name] for name in lacking}


@contextmanager
def changing_source(database_url: str, access: ServerAccess | None) -> Iterator[ChangingRows]:
    if access:
        with remote(access) as server:
            yield ServedRows(server)
        return
    from api.usecases.permissions import OPERATOR
    from api.usecases.upkeep import recount_now
    from ciub.cli.with_services import with_services
    from ciub.tables.stored_rows import StoredRows
    from infra.store import open_store

    with_services(
        database_url, None, lambda services: recount_now(services, OPERATOR, lambda: None)
    )
    with open_store(database_url, must_exist=True) as store, asyncio.Runner() as loop:
        yield StoredRows(store, loop)
