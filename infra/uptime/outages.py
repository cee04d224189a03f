"""Storing and reading the times at which players could not move."""

from datetime import datetime, timedelta
from typing import Final, NamedTuple

from sqlalchemy import Connection, bindparam, delete, func, insert, select

from domain.match.options import MAX_TURN_SECONDS
from domain.match.uptime import Interval, Uptime
from infra.database.database import Database
from infra.database.sql import upsert
from infra.database.tables import heartbeats, move_lanes, stalls
from infra.ids import new_id

KEPT: Final = timedelta(seconds=MAX_TURN_SECONDS)  # as far back as any turn's clock can reach
LONGEST_WAIT: Final = timedelta(seconds=8)  # for a server that may be dead or frozen

_SLOWEST: Final = select(func.min(move_lanes.c.settled_until)).where(
    move_lanes.c.settled_until > bindparam("since")
)
# A run may have been recorded under a wrong clock. The time before one in the future is no outage.
_RUNS: Final = select(*heartbeats.c["up_since", "last_seen"]).where(
    heartbeats.c.up_since <= bindparam("now")
)
_STALLS: Final = select(*stalls.c["began_at", "ended_at"])


class ServiceTime(NamedTuple):
    """When the service was up, and the time before which no server holds an unsettled move."""

    uptime: Uptime
    settled_until: datetime


def record_settled(
    database: Database, connection: Connection, process: str, until: datetime
) -> None:
    connection.execute(upsert(database, move_lanes), {"process": process, "settled_until": until})


def forget_settled(connection: Connection, process: str, now: datetime) -> None:
    """Deletes this process's row, and those of processes that were killed long ago."""
    columns = move_lanes.c
    is_over = (columns.process == process) | (columns.settled_until < now - LONGEST_WAIT)
    connection.execute(delete(move_lanes).where(is_over))


def record_stall(connection: Connection, stall: Interval) -> None:
    """Notes time that one server lost. It counts as an outage, even if others were up."""
    connection.execute(
        insert(stalls), {"id": new_id(), "began_at": stall.start, "ended_at": stall.end}
    )
    connection.execute(delete(stalls).where(stalls.c.ended_at < stall.end - KEPT))


async def read_service_time(database: Database) -> ServiceTime:
    now = database.clock.now()

    def read(connection: Connection) -> ServiceTime:
        # First, so that no stall before it is missed.
        settled = connection.scalar(_SLOWEST, {"since": now - LONGEST_WAIT}) or now
        up = [Interval(*row) for row in connection.execute(_RUNS, {"now": now})]
        lost = [Interval(*row) for row in connection.execute(_STALLS)]
        return ServiceTime(Uptime(up, lost), settled)

    return await database.read(read)
