"""What every connection to SQLite needs, whatever the defaults of its build."""

from collections.abc import Callable
from typing import Final

WAL_BYTES_KEPT: Final = 8 * 2**20  # twice what the file reaches between two checkpoints

_PRAGMAS: Final = (
    "synchronous = FULL",
    "fullfsync = ON",  # on macOS, a plain fsync stops at the drive's cache
    "foreign_keys = OFF",  # or a reference would follow a table that `table_copies` renames
    "secure_delete = ON",  # an erased name leaves the file too
    "cache_size = -256",  # in KiB; a reader's cache is emptied by every commit anyway
    f"journal_size_limit = {WAL_BYTES_KEPT}",  # a long reader, such as a backup, lets it grow
)


def configure_sqlite(execute: Callable[[str], object]) -> None:
    for pragma in _PRAGMAS:
        execute(f"PRAGMA {pragma}")
