"""Recording when the service was up: that is, when some process that serves the API could write."""

from datetime import UTC, datetime, timedelta
from typing import Final

from sqlalchemy import Connection, delete, insert, select, update

from domain.match.options import MAX_TURN_SECONDS
from domain.match.uptime import Interval, Uptime
from infra.concurrency.loops import repeat
from infra.database.database import Database
from infra.database.tables import heartbeats
from infra.ids import new_id

BEAT_SECONDS: Final = 1.0
LONGEST_SILENCE: Final = timedelta(seconds=3)


class Heartbeat:
    """Writes down every second that this process is up, in one row for each unbroken run."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._name = ""
        self._last_beat: datetime | None = None

    async def run(self) -> None:
        await repeat("the heartbeat", self._beat, every=BEAT_SECONDS)

    async def _beat(self) -> None:
        last_beat, self._last_beat = self._last_beat, None  # a failure breaks the run
        self._last_beat = await self._database.write(lambda db: self._record(db, last_beat))

    def _record(self, connection: Connection, last_beat: datetime | None) -> datetime:
        now = datetime.now(UTC)
        if last_beat and last_beat <= now <= last_beat + LONGEST_SILENCE:
            mine = update(heartbeats).where(heartbeats.c.name == self._name)
            if connection.execute(mine, {"last_seen": now}).rowcount:
                return now
        self._name = new_id()
        row = {"name": self._name, "up_since": now, "last_seen": now}
        connection.execute(insert(heartbeats), row)
        before_any_clock = now - timedelta(seconds=MAX_TURN_SECONDS)
        connection.execute(delete(heartbeats).where(heartbeats.c.last_seen < before_any_clock))
        return now


async def read_uptime(database: Database) -> Uptime:
    """The service's uptime, from the heartbeats of all processes."""
    query = select(heartbeats.c.up_since, heartbeats.c.last_seen)
    return Uptime(await database.read(lambda db: [Interval(*row) for row in db.execute(query)]))
