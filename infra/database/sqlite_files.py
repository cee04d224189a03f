"""The files of a SQLite database: who can read them, and who may write at a time."""

import os
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Final

from filelock import lock_descriptor, unlock_descriptor

from infra.database.engines import WAIT_SECONDS
from infra.errors import SetupError, StorageUnavailable

OWNER_ONLY: Final = 0o600
POLL_SECONDS: Final = 0.001
_NO_LINKS: Final = getattr(os, "O_NOFOLLOW", 0)  # or root could give any file away


def create_if_missing(path: Path) -> None:
    """Makes an empty file that only its owner can read. SQLite's other files copy its mode.

    Raises a `SetupError` that says why SQLite could not write there. SQLite itself says only
    "unable to open", or nothing until the first move.
    """
    if not path.parent.is_dir():
        raise SetupError(f"there is no folder {path.parent}")
    if path.is_dir():
        raise SetupError("that is a folder")
    for needed in (path.parent, path):
        if needed.exists() and not os.access(needed, os.W_OK):
            raise SetupError(f"{needed} is not writable")
    if not path.exists():
        path.touch(OWNER_ONLY)


def restrict_to_owner(path: Path) -> None:
    """Closes a database's files to other users, since they hold seeds and the signing key."""
    for each in (_beside(path, suffix) for suffix in ("", "-wal", "-shm")):
        try:
            if each.stat().st_mode & 0o077:
                each.chmod(OWNER_ONLY)
        except FileNotFoundError:
            pass
        except PermissionError:
            raise SetupError(f"other users can read {each}, and it belongs to one") from None


class WriteLock:
    """Lets one thread of one process write at a time. The thread that holds it may take it again.

    SQLite's own lock does not cover its checkpoints, and most of its versions can corrupt the file
    if one meets a write: https://sqlite.org/wal.html#walresetbug.
    """

    def __init__(self, database: Path) -> None:
        self._database = database
        self._threads = threading.RLock()
        self._descriptor: int | None = None
        self._is_held = False

    @contextmanager
    def held(self) -> Iterator[None]:
        deadline = time.monotonic() + WAIT_SECONDS
        if not self._threads.acquire(timeout=WAIT_SECONDS):
            raise _locked()
        try:
            if self._is_held:
                yield
                return
            descriptor = self._open()
            while not lock_descriptor(descriptor, blocking=False):
                if time.monotonic() > deadline:
                    raise _locked()
                time.sleep(POLL_SECONDS)
            self._is_held = True
            try:
                yield
            finally:
                self._is_held = False
                unlock_descriptor(descriptor)
        finally:
            self._threads.release()

    def close(self) -> None:
        with self._threads:
            if self._descriptor is not None:
                os.close(self._descriptor)
            self._descriptor = None

    def _open(self) -> int:
        if self._descriptor is None:
            path = _beside(self._database, "-lock")
            self._descriptor = os.open(path, os.O_RDWR | os.O_CREAT | _NO_LINKS, OWNER_ONLY)
            owner = (self._database if self._database.exists() else path).stat()
            if os.fstat(self._descriptor).st_uid == 0 != owner.st_uid:
                os.fchown(self._descriptor, owner.st_uid, owner.st_gid)  # as after `sudo ciub ban`
        return self._descriptor


def _beside(database: Path, suffix: str) -> Path:
    """The path of a companion file. Like SQLite, it resolves symbolic links first."""
    return Path(f"{database.resolve()}{suffix}")


def _locked() -> StorageUnavailable:
    return StorageUnavailable("database is locked")
