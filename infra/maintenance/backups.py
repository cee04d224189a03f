"""Backing up a database that is in use. A backup is a SQLite file, which may be gzipped."""

import gzip
import os
import sqlite3
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager
from io import BufferedIOBase
from pathlib import Path
from typing import Final, cast

from sqlalchemy.exc import DBAPIError

from infra.database.database import Database
from infra.database.migrations import formats, stored_format
from infra.database.restores import mark_as_backup
from infra.database.sqlite_files import OWNER_ONLY
from infra.errors import SetupError, first_line
from infra.maintenance.copying import copy_database
from infra.maintenance.progress import progress_bar
from infra.store import open_store

PAGES_AT_A_TIME: Final = 2000
BYTES_AT_A_TIME: Final = 2**20


def back_up(database: Database, destination: Path) -> None:
    """Writes a checked copy that only its owner can read, or no file. It migrates nothing."""
    if database.is_sqlite and not Path(str(database)).is_file():
        raise SetupError(f"there is no database at {database}")
    if destination.exists():
        raise SetupError(f"{destination} exists already, and is left as it is")
    with (
        explaining(f"cannot back up {database} to {destination}"),
        draft_in(destination.parent) as draft,
    ):
        (_copy_pages if database.is_sqlite else _copy_rows)(database, draft)
        with closing(sqlite3.connect(draft)) as backup:
            backup.execute("PRAGMA journal_mode = DELETE")  # so that it needs no file beside it
            mark_as_backup(backup)
        check_integrity(draft)
        put_in_place(_gzipped(draft) if destination.suffix.lower() == ".gz" else draft, destination)


@contextmanager
def explaining(failure: str) -> Iterator[None]:
    """Turns what can go wrong with a backup's file into one line."""
    try:
        yield
    except (OSError, EOFError, zlib.error, sqlite3.Error, DBAPIError, SetupError) as error:
        cause = getattr(error, "strerror", None) or first_line(getattr(error, "orig", error))
        raise SetupError(f"{failure}: {cause}") from error


@contextmanager
def draft_in(parent: Path) -> Iterator[Path]:
    """An empty file below this folder, which is deleted after the block."""
    with tempfile.TemporaryDirectory(prefix=".ciub-", dir=parent) as folder:
        (draft := Path(folder, "draft")).touch(OWNER_ONLY)
        yield draft


def put_in_place(draft: Path, destination: Path) -> None:
    with draft.open("rb+") as file:
        os.fsync(file)
    draft.rename(destination)


def check_integrity(path: Path) -> None:
    with closing(sqlite3.connect(path)) as file, progress_bar("checking", None, " steps") as bar:
        file.set_progress_handler(lambda: bar.update() and None, 100_000)  # true would abort
        (finding,) = file.execute("PRAGMA integrity_check(1)").fetchone()
    if finding != "ok":
        raise SetupError(f"it is damaged: {finding}")


def copy_bytes(
    source: BufferedIOBase, target: BufferedIOBase, title: str, size: int | None
) -> None:
    with progress_bar(title, size, "B") as bar:
        while part := source.read(BYTES_AT_A_TIME):
            bar.update(target.write(part))


def _copy_pages(database: Database, path: Path) -> None:
    """Unlike VACUUM INTO, this keeps every rowid, and the log's positions are rowids."""
    with database.snapshot() as connection, closing(sqlite3.connect(path)) as backup:
        if stored_format(connection) is None:
            raise SetupError("it is empty")
        pages = connection.exec_driver_sql("PRAGMA page_count").scalar_one()
        with progress_bar("copying", pages, " pages") as bar:
            cast(sqlite3.Connection, connection.connection.driver_connection).backup(
                backup,
                pages=PAGES_AT_A_TIME,
                progress=lambda _, left, total: bar.update(total - left - bar.n),
            )


def _copy_rows(database: Database, path: Path) -> None:
    with database.reading() as connection:
        if (format := stored_format(connection)) is None:
            raise SetupError("it is empty")
    if format != formats()[-1]:
        raise SetupError(f"it has the older format {format}; use pg_dump --format=custom")
    with open_store(f"sqlite:///{path}") as backup:
        copy_database(database, backup.database)


def _gzipped(draft: Path) -> Path:
    (packed := draft.with_suffix(".gz")).touch(OWNER_ONLY)
    with draft.open("rb") as source, gzip.open(packed, "wb", compresslevel=6) as target:
        copy_bytes(source, target, "compressing", draft.stat().st_size)
    return packed
