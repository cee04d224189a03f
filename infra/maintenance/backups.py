"""Backing up a SQLite file that is in use."""

import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path
from typing import cast

from sqlalchemy.exc import DBAPIError

from infra.database.database import Database
from infra.database.migrations import stored_format
from infra.database.restores import mark_as_backup
from infra.errors import SetupError, first_line


def back_up(database: Database, destination: Path) -> None:
    """Writes a checked copy that only its owner can read, or no file. It migrates nothing."""
    if not database.is_sqlite:
        raise SetupError("this backs up SQLite; for PostgreSQL, use pg_dump --format=custom")
    if not Path(str(database)).is_file():
        raise SetupError(f"there is no database at {database}")
    if destination.exists():
        raise SetupError(f"{destination} exists already, and is left as it is")
    try:
        with tempfile.TemporaryDirectory(prefix=".ciub-", dir=destination.parent) as folder:
            draft = Path(folder, "backup")
            draft.touch(0o600)
            _copy_pages(database, draft)
            draft.rename(destination)
    except (OSError, sqlite3.Error, DBAPIError, SetupError) as error:
        cause = getattr(error, "strerror", None) or first_line(getattr(error, "orig", error))
        raise SetupError(f"cannot back up {database} to {destination}: {cause}") from error


def _copy_pages(database: Database, path: Path) -> None:
    """Copies the database page by page, and checks the copy's integrity.

    Unlike VACUUM INTO, this keeps every rowid, and the log's positions are rowids.
    """
    with database.snapshot() as connection, closing(sqlite3.connect(path)) as backup:
        if stored_format(connection) is None:
            raise SetupError("it is empty")
        cast(sqlite3.Connection, connection.connection.driver_connection).backup(backup)
        backup.execute("PRAGMA journal_mode = DELETE")  # so that it needs no file beside it
        mark_as_backup(backup)
        (finding,) = backup.execute("PRAGMA integrity_check(1)").fetchone()
    if finding != "ok":
        raise SetupError(f"it is damaged: {finding}")
