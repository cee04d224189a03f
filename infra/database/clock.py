"""The service's time: the same in every process, and steady whatever a wall clock does."""

import logging
import time
from datetime import UTC, datetime
from typing import Final

from sqlalchemy import Connection, func, select

from infra.database.tables import roster
from infra.telemetry import metrics

DRIFT_SECONDS: Final = 0.1  # less than this is no step
SLOWING: Final = 0.05  # the share of each second that is dropped while the service is ahead
LASTING_SECONDS: Final = 300.0  # a step forward that has lasted so long was a correction

logger = logging.getLogger(__name__)


class ServiceClock:
    """Counts on the monotonic clock, and steers towards the database's wall clock.

    It never goes back, and never lags behind the last heartbeat of any process. After a step
    back it runs a little slow until the two meet. It takes a step forward once that has lasted.
    """

    def __init__(self) -> None:
        self._offset = time.time() - time.monotonic()
        self._latest = 0.0
        self._steered_at = time.monotonic()
        self._behind_since: float | None = None
        self._is_apart = False

    def now(self) -> datetime:
        self._latest = seconds = max(self._latest, self._seconds())
        return datetime.fromtimestamp(seconds, UTC)

    def set(self, connection: Connection) -> None:
        """Takes the database's time. Call it once, before `now`."""
        self._move(self._lag(connection), connection)

    def steer(self, connection: Connection) -> bool:
        """Makes one correction. True if it was a step, whose time no player could use."""
        lag, now = self._lag(connection), time.monotonic()
        elapsed, self._steered_at = now - self._steered_at, now
        self._behind_since = (self._behind_since or now) if lag > DRIFT_SECONDS else None
        is_in_doubt = self._behind_since is not None and now - self._behind_since < LASTING_SECONDS
        moved = self._move(0 if is_in_doubt else max(lag, -SLOWING * elapsed), connection)
        self._report(moved - lag)
        return moved > DRIFT_SECONDS

    def _seconds(self) -> float:
        return time.monotonic() + self._offset

    def _lag(self, connection: Connection) -> float:
        """How far the database's clock is surely ahead of this one, or behind it if negative."""
        before = self._seconds()
        if connection.dialect.name == "sqlite":
            theirs = time.time()
        else:
            theirs = float(connection.execute(select(func.clock_timestamp())).one()[0].timestamp())
        return theirs - min(max(theirs, before), self._seconds())

    def _move(self, seconds: float, connection: Connection) -> float:
        """Moves the clock, but not to before the last heartbeat. Returns how far it moved."""
        if last_seen := connection.scalar(select(func.max(roster.c.last_seen))):
            seconds = max(seconds, last_seen.timestamp() - self._seconds())
        self._offset += seconds
        return seconds

    def _report(self, lead: float) -> None:
        metrics.CLOCK_LEAD.set(lead)
        was_apart, self._is_apart = self._is_apart, abs(lead) > 1
        if self._is_apart and not was_apart:
            logger.warning(
                "the database's clock has stepped %s by %.0f seconds; ciub's time goes on steadily",
                "back" if lead > 0 else "forward",
                abs(lead),
            )
