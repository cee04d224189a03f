"""Recording, every second, that a process runs and can write, and what it can read."""

import asyncio
import time
from contextlib import suppress
from datetime import datetime, timedelta
from typing import Final

from sqlalchemy import Connection, Table, delete, insert, update

from domain.match.uptime import Interval
from infra.cluster.roster import Member, Roster
from infra.concurrency.loops import repeat
from infra.database.tables import announcements, heartbeats
from infra.errors import StorageUnavailable
from infra.ids import new_id
from infra.live.formats import readable_formats
from infra.scheduling.bills import start_shared
from infra.store import Store
from infra.uptime.outages import KEPT, LONGEST_WAIT, forget_lanes, record_settled, record_stall
from infra.uptime.pending_moves import MoveLane

BEAT_SECONDS: Final = 1.0
LONGEST_SILENCE: Final = timedelta(seconds=3)


class Heartbeat:
    """Announces each unbroken run of this process, keeps up the roster, and steers the clock.

    A process that serves the API has a `lane`. It also writes the run down as time in which the
    service was up, until it drains, and each break as time that was lost.
    """

    def __init__(self, store: Store, roster: Roster, lane: MoveLane | None) -> None:
        self._store = store
        self._roster = roster
        self._lane = lane
        self._formats = " ".join(sorted(readable_formats()))
        self._run = new_id()
        self._last_beat: datetime | None = None
        self._is_broken = True
        self._trusted_until = 0.0  # on the monotonic clock
        self._beating = asyncio.Lock()

    async def run(self) -> None:
        await repeat("the heartbeat", self.beat, every=BEAT_SECONDS)

    async def check_writable(self) -> None:
        """Raises `StorageUnavailable` unless writes work. It writes only if that is in doubt."""
        if self._store.log.is_failing or time.monotonic() > self._trusted_until:
            await asyncio.shield(start_shared(self.beat()))

    async def beat(self) -> None:
        database, log = self._store
        async with self._beating:
            has_stalled = self._lane is not None and self._lane.take_stall()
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
        """Tells the others to count on this process no longer, if the database answers."""

        def record(connection: Connection) -> None:
            now = self._store.database.clock.now()
            if self._lane and (since := self._lane.draining_since):
                record_stall(connection, Interval(since, now))
            forget_lanes(connection, self._roster.me, now)
            self._roster.sign_off(connection)

        with suppress(StorageUnavailable, TimeoutError):
            async with asyncio.timeout(BEAT_SECONDS):
                await self._store.database.write(record)

    def _record(self, connection: Connection, goes_on: bool) -> tuple[datetime, dict[str, Member]]:
        database, last_beat, lane = self._store.database, self._last_beat, self._lane
        has_stepped, now = database.clock.steer(connection), database.clock.now()
        is_serving = lane is not None and lane.draining_since is None
        tables = [announcements, heartbeats] if is_serving else [announcements]
        is_in_time = last_beat and not has_stepped and now <= last_beat + LONGEST_SILENCE
        if not (
            goes_on and is_in_time and all(self._extend(connection, each, now) for each in tables)
        ):
            self._begin_run(connection, tables, now)
            # After a long silence, its clients have gone to other replicas, or there are none.
            if lane and last_beat and now - last_beat < LONGEST_WAIT:
                record_stall(connection, Interval(last_beat, now))
        if lane and is_serving:
            record_settled(database, connection, self._roster.me, lane.settled_until)
        return now, self._roster.sign_in(connection, now)

    def _extend(self, connection: Connection, table: Table, now: datetime) -> bool:
        mine = update(table).where(table.c.name == self._run)
        return bool(connection.execute(mine, {"last_seen": now}).rowcount)

    def _begin_run(self, connection: Connection, tables: list[Table], now: datetime) -> None:
        self._run = new_id()
        run = {"name": self._run, "formats": self._formats, "up_since": now, "last_seen": now}
        for table in tables:
            connection.execute(insert(table), {column.name: run[column.name] for column in table.c})
            connection.execute(delete(table).where(table.c.last_seen < now - KEPT))
