"""Which processes run on this database, and whose turn each piece of background work is.

Processes learn of a change within a heartbeat, so for that long a piece may have two workers, or
none. All work is therefore safe to repeat, and is found again from what is stored.
"""

import asyncio
import hashlib
import secrets
from collections.abc import Callable, Coroutine, Mapping
from datetime import datetime, timedelta
from typing import Any, Final, NamedTuple, TypeAlias

from sqlalchemy import Connection, delete, select

from infra.concurrency.waiters import Waiters
from infra.database.database import Database
from infra.database.sql import upsert
from infra.database.tables import roster
from infra.ids import new_id

ALIVE: Final = timedelta(seconds=3)  # for how long after its last heartbeat a process counts
KEPT: Final = timedelta(minutes=1)

Job: TypeAlias = Callable[[], Coroutine[Any, Any, None]]

_EVERYONE: Final = select(roster)


class Member(NamedTuple):
    """A running process's key, and its team if it does background work."""

    key: bytes
    team: str | None


class Roster:
    """This process's entry, and everyone's as of its last heartbeat.

    A `team` is the workers of one release. Each team does all of the work, since it cannot know
    what another release leaves undone.
    """

    def __init__(self, database: Database, team: str | None) -> None:
        self.me = new_id()
        self.key = secrets.token_bytes(32)
        self.members: Mapping[str, Member] = {}
        self.workers: frozenset[str] = frozenset()  # of this process's team
        self._team = team
        self._entry = upsert(database, roster)
        self._changes = Waiters()

    def sign_in(self, connection: Connection, now: datetime) -> dict[str, Member]:
        """Renews this process's entry, and gives all that are alive, for `update`. It blocks."""
        entry = {"process": self.me, "key": self.key.hex(), "team": self._team, "last_seen": now}
        connection.execute(self._entry, entry)
        rows = connection.execute(_EVERYONE).all()
        if killed := [row.process for row in rows if abs(now - row.last_seen) > KEPT]:
            connection.execute(delete(roster).where(roster.c.process.in_(killed)))
        alive = (row for row in rows if abs(now - row.last_seen) <= ALIVE)
        return {row.process: Member(bytes.fromhex(row.key), row.team) for row in alive}

    def sign_off(self, connection: Connection) -> None:
        connection.execute(delete(roster).where(roster.c.process == self.me))

    def update(self, members: Mapping[str, Member]) -> None:
        self.members = members
        workers = {id for id, each in members.items() if each.team and each.team == self._team}
        if workers != self.workers:
            self.workers = frozenset(workers)
            self._changes.wake()

    def is_mine(self, work: str) -> bool:
        """Whether a duty or a match falls to this process."""
        return self.me == max(self.workers, key=lambda each: _lot(each, work), default=None)

    async def on_duty(self, duty: str, job: Job) -> None:
        """Runs a job that never ends, whenever its duty falls to this process."""
        await self._running(job, lambda: self.is_mine(duty))

    async def restarting(self, job: Job) -> None:
        """Runs a job that never ends, and starts it afresh whenever the workers change."""
        await self._running(job, lambda: self.workers)

    async def _running(self, job: Job, term: Callable[[], object]) -> None:
        """Runs the job once for each stretch in which `term` gives the same true value."""
        while True:
            present = term()
            async with asyncio.TaskGroup() as tasks:
                task = tasks.create_task(job()) if present else None
                while term() == present:
                    await self._changes.wait()
                if task:
                    task.cancel()


def _lot(worker: str, work: str) -> bytes:
    """The highest wins, so only the work of a worker that comes or goes changes hands."""
    return hashlib.blake2b(f"{worker} {work}".encode(), digest_size=8).digest()
