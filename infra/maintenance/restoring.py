"""Putting a backup into a new database."""

import gzip
import os
import shutil
import sqlite3
import subprocess
import tempfile
from contextlib import closing
from pathlib import Path
from typing import Final

from infra.database.database import Database
from infra.database.migrations import stored_format
from infra.database.restores import mark_as_backup
from infra.errors import SetupError
from infra.maintenance.backups import (
    check_integrity,
    copy_bytes,
    draft_in,
    explaining,
    put_in_place,
)
from infra.maintenance.copying import copy_database
from infra.store import open_store

_GZIP: Final = b"\x1f\x8b"
_PG_DUMP: Final = b"PGDMP"


def restore_backup(backup: Path, target: Database) -> None:
    """Takes a file of `ciub backup` or of `pg_dump --format=custom`. It overwrites nothing."""
    restore = _restore_to_sqlite if target.is_sqlite else _restore_to_postgres
    with explaining(f"cannot restore {backup} to {target}"):
        restore(backup, target)


def _restore_to_sqlite(backup: Path, target: Database) -> None:
    place = Path(str(target))
    for taken in (Path(f"{place}{suffix}") for suffix in ("", "-wal", "-shm")):
        if taken.exists():
            raise SetupError(f"{taken} exists; stop the server, and move it away first")
    with draft_in(place.parent) as draft:
        _unpack(backup, draft)
        if _begins_with(draft, _PG_DUMP):
            raise SetupError(
                "it is a dump of PostgreSQL; restore it to PostgreSQL, and use ciub copy"
            )
        _check_and_mark(draft)
        put_in_place(draft, place)


def _restore_to_postgres(backup: Path, target: Database) -> None:
    with draft_in(Path(tempfile.gettempdir())) as draft:
        _unpack(backup, draft)
        if _begins_with(draft, _PG_DUMP):
            _run_pg_restore(draft, target)
        else:
            _check_and_mark(draft)
            with open_store(f"sqlite:///{draft}") as source, open_store(target.address) as new:
                copy_database(source.database, new.database)


def _unpack(backup: Path, draft: Path) -> None:
    is_gzipped = _begins_with(backup, _GZIP)
    with gzip.open(backup) if is_gzipped else backup.open("rb") as source, draft.open("wb") as file:
        copy_bytes(source, file, "reading", None if is_gzipped else backup.stat().st_size)


def _begins_with(path: Path, start: bytes) -> bool:
    with path.open("rb") as file:
        return file.read(len(start)) == start


def _check_and_mark(draft: Path) -> None:
    """Not every backup is marked as one, and auditors must hear of each restore."""
    check_integrity(draft)
    with closing(Database(f"sqlite:///{draft}")) as database, database.reading() as connection:
        if stored_format(connection) is None:
            raise SetupError("it is empty")
    with closing(sqlite3.connect(draft)) as file:
        mark_as_backup(file)


def _run_pg_restore(dump: Path, target: Database) -> None:
    if (program := shutil.which("pg_restore")) is None:
        raise SetupError("it is a dump of PostgreSQL, and pg_restore is not on the PATH")
    with target.reading() as connection:
        if stored_format(connection):
            raise SetupError("that database is not empty")
    from psycopg.conninfo import make_conninfo  # it comes with the extra [postgres]

    _, options = target.engine.dialect.create_connect_args(target.url)
    named = {name: str(value) for name, value in options.items() if isinstance(value, str | int)}
    # Not as an argument, which every user of the machine can read.
    password = {"PGPASSWORD": named.pop("password")} if "password" in named else {}
    flags = "--single-transaction", "--no-owner", "--dbname", make_conninfo(**named)
    done = subprocess.run(
        [program, *flags, dump], env=os.environ | password, capture_output=True, text=True
    )
    if done.returncode:
        raise SetupError(done.stderr.strip() or "pg_restore has failed")
