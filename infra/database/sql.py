"""SQL that the two databases spell differently."""

from collections.abc import Collection, Iterable, Iterator
from typing import Any

from sqlalchemy import ColumnElement, Connection, Insert, Table, func, select
from sqlalchemy.dialects import postgresql, sqlite

from infra.database.database import Database


def upsert(database: Database, table: Table, *, adding: Collection[str] = ()) -> Insert:
    """An insert that replaces a row with the same key, but adds to its `adding` columns."""
    insert = _insert(database, table)
    changes = {
        name: column + insert.excluded[name] if name in adding else insert.excluded[name]
        for name, column in table.c.items()
        if not column.primary_key
    }
    return insert.on_conflict_do_update(index_elements=table.primary_key, set_=changes)


def insert_if_absent(database: Database, table: Table) -> Insert:
    """An insert that leaves a row with the same key as it is."""
    return _insert(database, table).on_conflict_do_nothing()


def all_rows(
    connection: Connection, columns: Iterable[ColumnElement[Any]]
) -> Iterator[tuple[Any, ...]]:
    """These columns of a whole table, without holding all of it in memory."""
    with connection.execute(select(*columns).execution_options(yield_per=2000)) as rows:
        yield from map(tuple, rows)


def take_turn(connection: Connection, name: str) -> None:
    """Takes a lock of this name until the commit. On SQLite, all writers are serial anyway."""
    if connection.dialect.name == "postgresql":
        connection.execute(select(func.pg_advisory_xact_lock(func.hashtextextended(name, 0))))


def size_in_bytes(connection: Connection) -> int:
    """Of the whole database, with its free pages, and without its write-ahead log."""
    query = "SELECT pg_database_size(current_database())"
    if connection.dialect.name == "sqlite":
        query = "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"
    return int(connection.exec_driver_sql(query).scalar_one())


def _insert(database: Database, table: Table) -> sqlite.Insert | postgresql.Insert:
    return sqlite.insert(table) if database.is_sqlite else postgresql.insert(table)
