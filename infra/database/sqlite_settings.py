"""What every connection to SQLite needs, whatever the defaults of its build."""

import logging
import sqlite3
from collections.abc import Callable
from typing import Final

WAL_BYTES_KEPT: Final = 8 * 2**20  # twice what the file reaches between two checkpoints

_PRAGMAS: Final = (
    "synchronous = FULL",
    "fullfsync = ON",  # on macOS, a plain fsync stops at the drive's cache
    "secure_delete = ON",  # an erased name leaves the file too
    "cache_size = -256",  # in KiB; a reader's cache is emptied by every commit anyway
    f"journal_size_limit = {WAL_BYTES_KEPT}",  # a long reader, such as a backup, lets it grow
)

logger = logging.getLogger(__name__)


def configure_sqlite(execute: Callable[[str], object]) -> None:
    for pragma in _PRAGMAS:
        execute(f"PRAGMA {pragma}")


def has_wal_reset_bug(version: tuple[int, int, int]) -> bool:
    """Whether this SQLite can corrupt a file that two connections write and checkpoint at once.

    See https://sqlite.org/wal.html#walresetbug.
    """
    backports = {(3, 44): 6, (3, 50): 7}
    return version < (3, 51, 3) and version[2] < backports.get(version[:2], 1000)


def warn_of_wal_reset_bug() -> None:
    if has_wal_reset_bug(sqlite3.sqlite_version_info):
        logger.warning(
            "SQLite %s has the WAL-reset bug, which can, very rarely, corrupt a file that two "
            "processes write at once; one process alone is safe, and 3.51.3 mends it",
            sqlite3.sqlite_version,
        )
