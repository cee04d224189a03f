"""SQL that the two databases spell differently."""

from collections.abc import Collection
from typing import Final

from sqlalchemy import Connection, Insert, Table, Text, func, select
from sqlalchemy.dialects import postgresql, sqlite

from infra.database.database import Database

# Text that sorts as Python sorts it, whatever the database's locale.
PLAIN_TEXT: Final = Text().with_variant(Text(collation="C"), "postgresql")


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


def take_turn(connection: Connection, name: str) -> None:
    """Takes a lock of this name until the commit. On SQLite, all writers are serial anyway."""
    if connection.dialect.name == "postgresql":
        connection.execute(select(func.pg_advisory_xact_lock(func.hashtextextended(name, 0))))


def _insert(database: Database, table: Table) -> sqlite.Insert | postgresql.Insert:
    return sqlite.insert(table) if database.is_sqlite else postgresql.insert(table)
