"""Telling a restored database from the one that was backed up.

`ciub backup` marks its file. On PostgreSQL the table `database_identity` says where the data was
last served, in numbers that a dump does not carry along.
"""

import sqlite3
from typing import Final

from sqlalchemy import Connection, delete, insert, select

from infra.database.tables import database_identity

_BACKUP: Final = 1  # as a SQLite file's user_version, which any format has room for
_IDENTITY: Final = """
    SELECT concat_ws(' ', system_identifier, oid, 'database_identity'::regclass::oid)
    FROM pg_control_system(), pg_database WHERE datname = current_database()
"""


def mark_as_backup(backup: sqlite3.Connection) -> None:
    backup.execute(f"PRAGMA user_version = {_BACKUP}")


def is_original(connection: Connection) -> bool | None:
    """False if the database was restored. None if that is unknown, since it was never marked."""
    if connection.dialect.name == "sqlite":
        return connection.exec_driver_sql("PRAGMA user_version").scalar() != _BACKUP
    stored = connection.scalar(select(database_identity.c.identity))
    return None if stored is None else stored == connection.exec_driver_sql(_IDENTITY).scalar()


def mark_as_original(connection: Connection) -> None:
    if connection.dialect.name == "sqlite":
        connection.exec_driver_sql("PRAGMA user_version = 0")
    else:
        identity = connection.exec_driver_sql(_IDENTITY).scalar()
        connection.execute(delete(database_identity))
        connection.execute(insert(database_identity), {"identity": identity})
