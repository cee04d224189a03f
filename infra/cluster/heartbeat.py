"""Recording, every second, that a process runs and can write."""

import asyncio
import time
from contextlib import suppress
from datetime import datetime, timedelta
from typing import Final

from sqlalchemy import Connection, delete, insert, update

from domain.match.uptime import Interval
from infra.cluster.roster import Member, Roster
from infra.concurrency.clients import start_shared
from infra.database.tables import heartbeats
from infra.errors import StorageUnavailable
from infra.ids import new_id
from infra.store import Store
from infra.uptime.outages import KEPT, LONGEST_WAIT, forget_settled, record_settled, record_stall
from infra.uptime.pending_moves import PendingMoves

BEAT_SECONDS: Final = 1.0
LONGEST_SILENCE: Final = timedelta(seconds=3)


class Heartbeat:
    """Renews this process's entry in the roster, and steers the clock.

    A process that serves the API has `moves`. It also records each unbroken run as time in which
    the service was up, until it drains, and each break as time that was lost.
    """

    def __init__(self, store: Store, roster: Roster, moves: PendingMoves | None) -> None:
        self._store = store
        self._roster = roster
        self._moves = moves
        self._run = new_id()
        self._last_beat: datetime | None = None
        self._is_broken = True
        self._trusted_until = 0.0  # on the monotonic clock
        self._beating = asyncio.Lock()

    async def check_writable(self) -> None:
        """Raises `StorageUnavailable` unless writes work. It writes only if that is in doubt."""
        if self._store.log.is_failing or time.monotonic() > self._trusted_until:
            await asyncio.shield(start_shared(self.beat()))

    async def beat(self) -> None:
        database, log = self._store
        async with self._beating:
            has_stalled = self._moves is not None and self._moves.take_stall()
            goes_on, self._is_broken = not (self._is_broken or has_stalled), True
            try:
                if log.is_failing:
                    # A heartbeat needs no new space, so it can succeed on a full disk.
                    await database.in_writer(log.try_writing)
                self._last_beat, members = await database.write(
                    lambda db: self._record(db, goes_on)
                )
                self._roster.update(members)
                self._is_broken = False
            finally:
                silence = LONGEST_SILENCE.total_seconds()
                self._trusted_until = 0 if self._is_broken else time.monotonic() + silence

    async def sign_off(self) -> None:
        """Marks this process as stopped in the roster, if the database answers."""

        def record(connection: Connection) -> None:
            now = self._store.database.clock.now()
            if self._moves and (since := self._moves.draining_since):
                record_stall(connection, Interval(since, now))
            forget_settled(connection, self._roster.me, now)
            self._roster.sign_off(connection)

        with suppress(StorageUnavailable, TimeoutError):
            async with asyncio.timeout(BEAT_SECONDS):
                await self._store.database.write(record)

    def _record(self, connection: Connection, goes_on: bool) -> tuple[datetime, dict[str, Member]]:
        database, last_beat, moves = self._store.database, self._last_beat, self._moves
        has_stepped, now = database.clock.steer(connection), database.clock.now()
        is_in_time = last_beat and not has_stepped and now <= last_beat + LONGEST_SILENCE
        is_unbroken = bool(goes_on and is_in_time)
        if moves and moves.draining_since is None:
            is_unbroken = is_unbroken and self._extend_run(connection, now)
            if not is_unbroken:
                self._begin_run(connection, now)
            record_settled(database, connection, self._roster.me, moves.settled_until)
        # After a long silence, its clients have gone to other replicas, or there are none.
        if moves and not is_unbroken and last_beat and now - last_beat < LONGEST_WAIT:
            record_stall(connection, Interval(last_beat, now))
        return now, self._roster.sign_in(connection, now)

    def _extend_run(self, connection: Connection, now: datetime) -> bool:
        mine = update(heartbeats).where(heartbeats.c.name == self._run)
        return bool(connection.execute(mine, {"last_seen": now}).rowcount)

    def _begin_run(self, connection: Connection, now: datetime) -> None:
        self._run = new_id()
        run = {"name": self._run, "up_since": now, "last_seen": now}
        connection.execute(insert(heartbeats), run)
        connection.execute(delete(heartbeats).where(heartbeats.c.last_seen < now - KEPT))
