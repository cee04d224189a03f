"""Which processes run on this database, and which of them does each piece of background work.

Processes learn of a change within a heartbeat, so for that long a piece may have two workers, or
none. All work is therefore safe to repeat, and is found again from what is stored.
"""

import hashlib
import secrets
from collections.abc import Mapping
from datetime import datetime, timedelta
from typing import Final, NamedTuple

from sqlalchemy import Connection, delete, select, update

from infra.cluster.publisher import Publisher, Topic
from infra.database.database import Database
from infra.database.sql import upsert
from infra.database.tables import roster
from infra.ids import new_id

ALIVE: Final = timedelta(seconds=3)  # for how long after its last heartbeat a process counts
KEPT: Final = timedelta(minutes=1)


_EVERYONE: Final = select(roster)


class Member(NamedTuple):
    """A running process: the key that authenticates its messages, and whether it runs jobs."""

    key: bytes
    is_worker: bool


class Roster:
    """This process's entry, and everyone's as of its last heartbeat."""

    def __init__(self, database: Database, publisher: Publisher, *, is_worker: bool) -> None:
        self.me = new_id()
        self.key = secrets.token_bytes(32)
        self.members: Mapping[str, Member] = {}
        self.workers: frozenset[str] = frozenset()
        self._entry = {"process": self.me, "key": self.key.hex(), "is_worker": is_worker}
        self._upsert = upsert(database, roster)
        self._publisher = publisher

    def sign_in(self, connection: Connection, now: datetime) -> dict[str, Member]:
        """Renews this process's entry, and gives all that are alive, for `update`. It blocks."""
        connection.execute(self._upsert, {**self._entry, "last_seen": now})
        rows = connection.execute(_EVERYONE).all()
        if gone := [row.process for row in rows if abs(now - row.last_seen) > KEPT]:
            connection.execute(delete(roster).where(roster.c.process.in_(gone)))
        alive = (row for row in rows if row.key and abs(now - row.last_seen) <= ALIVE)
        return {row.process: Member(bytes.fromhex(row.key), row.is_worker) for row in alive}

    def sign_off(self, connection: Connection) -> None:
        """Removes this process's key. The row stays: the next process sets its clock by it."""
        connection.execute(update(roster).where(roster.c.process == self.me), {"key": None})

    def update(self, members: Mapping[str, Member]) -> None:
        self.members = members
        workers = {id for id, each in members.items() if each.is_worker}
        if workers != self.workers:
            self.workers = frozenset(workers)
            self._publisher.publish(Topic.WORKERS_CHANGED)

    def is_mine(self, work: str) -> bool:
        """Whether a job or a match falls to this process."""
        return self.me == max(self.workers, key=lambda each: _weight(each, work), default=None)


def _weight(worker: str, work: str) -> bytes:
    """Rendezvous hashing: only the work of a worker that comes or goes changes hands."""
    return hashlib.blake2b(f"{worker} {work}".encode(), digest_size=8).digest()
