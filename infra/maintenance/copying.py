"""Copying everything that cannot be rebuilt from one database to another, of either kind."""

import hashlib
from collections.abc import Iterator, Sequence
from typing import Any, Final, NamedTuple

from sqlalchemy import (
    BigInteger,
    Connection,
    LargeBinary,
    Row,
    TableClause,
    Text,
    column,
    delete,
    func,
    insert,
    literal,
    select,
    table,
)
from sqlalchemy.exc import DBAPIError

from infra.database import tables
from infra.database.database import Database
from infra.database.restores import is_original, mark_as_original
from infra.errors import SetupError, first_line
from infra.event_log import TABLE as EVENTS
from infra.event_log.losses import save_restore
from infra.maintenance.progress import progress_bar

BATCH: Final = 2000

# A projection's cursor belongs to its tables, and those are built again.
_REBUILT: Final = (tables.projection_cursors, tables.projection_bookmarks)
_NOT_COPIED: Final = (*_REBUILT, tables.database_identity, tables.pending_scrubs)
_ORDINARY: Final = [each for each in tables.metadata.sorted_tables if each not in _NOT_COPIED]
_LEFT_BY_A_START: Final = (
    tables.heartbeats,
    tables.roster,
    tables.move_lanes,
    tables.stalls,
    tables.log_origin,
    tables.signing_keys,
)


class Copied(NamedTuple):
    """What was copied: the numbers of rows, and the log's last position."""

    rows: dict[str, int]  # by table
    head: int


def copy_database(source: Database, target: Database) -> Copied:
    """Copies the source as of one moment. Nothing is committed until all has been read back."""
    with source.snapshot() as reading, target.changing_schema() as writing:
        _require_empty(writing, target)
        pairs: list[tuple[TableClause, TableClause]] = [(each, each) for each in _ORDINARY]
        pairs.append((_events_table(source), _events_table(target)))
        rows = {
            each.name: reading.execute(select(func.count()).select_from(each)).scalar_one()
            for each, _ in pairs
        }
        with progress_bar("copying and reading back", 2 * sum(rows.values()), " rows") as bar:
            for original, duplicate in pairs:
                sent, stored = _Checksum(), _Checksum()
                for batch in _batches(reading, original):
                    _insert(writing, duplicate, batch)
                    sent.add(batch)
                    bar.update(len(batch))
                for batch in _batches(writing, duplicate):
                    stored.add(batch)
                    bar.update(len(batch))
                if vars(stored) != vars(sent):
                    raise SetupError(f"the copy of {original.name} differs, so nothing was kept")
        if is_original(reading) is False:
            save_restore(writing, target.clock.now())
        mark_as_original(writing)
        head: int = writing.scalar(select(func.max(_events_table(target).c[0]))) or 0
        if head and not target.is_sqlite:
            sequence = func.pg_get_serial_sequence(EVENTS, _events_table(target).c[0].name)
            writing.execute(select(func.setval(sequence, head)))
    return Copied(rows, head)


def _require_empty(connection: Connection, target: Database) -> None:
    """Locks the target's log, and refuses a target that holds data.

    What a server leaves behind that was merely started on the target is deleted.
    """
    if not target.is_sqlite:
        connection.exec_driver_sql(f"LOCK TABLE {EVENTS} IN EXCLUSIVE MODE")
    for left in _LEFT_BY_A_START:
        connection.execute(delete(left))
    for each in [*_ORDINARY, _events_table(target)]:
        if connection.scalar(select(literal(1)).select_from(each).limit(1)):
            raise SetupError(f"{target} already holds {each.name}; copy to an empty database")


def _events_table(database: Database) -> TableClause:
    """The table of events, with the position as first column, so that a copy keeps the order."""
    return table(
        EVENTS,
        column("rowid" if database.is_sqlite else "notification_id", BigInteger),
        column("originator_id", Text),
        column("originator_version", BigInteger),
        column("topic", Text),
        column("state", LargeBinary),
    )


def _batches(connection: Connection, rows: TableClause) -> Iterator[Sequence[Row[Any]]]:
    with connection.execute(select(rows).execution_options(yield_per=BATCH)) as result:
        yield from result.partitions()


def _insert(connection: Connection, into: TableClause, batch: Sequence[Row[Any]]) -> None:
    names = into.c.keys()
    try:
        connection.execute(insert(into), [dict(zip(names, row, strict=True)) for row in batch])
    except DBAPIError as error:
        cause = first_line(error.orig or error)
        raise SetupError(f"cannot copy {into.name}, so nothing was kept: {cause}") from error


class _Checksum:
    """A count and a hash of rows in any order, since the databases sort text differently."""

    def __init__(self) -> None:
        self.count = self.total = 0

    def add(self, rows: Sequence[Row[Any]]) -> None:
        self.count += len(rows)
        for row in rows:
            self.total += int.from_bytes(hashlib.sha256(repr(tuple(row)).encode()).digest())
