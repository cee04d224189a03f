"""Ending the transactions of a frozen process on PostgreSQL, when others wait for their locks.

PostgreSQL's own timeout would not do. It misses a session that is stopped in the midst of a
pipeline, and a short one would also end slow work that holds nobody up.
"""

import logging
from typing import Final

from sqlalchemy import text

from infra.database.database import Database
from infra.telemetry import metrics

LOOK_SECONDS: Final = 1
SILENT_SECONDS: Final = 3  # with the next look, that is less than a lock is waited for

_END: Final = text("""
    SELECT pg_terminate_backend(pid) FROM pg_stat_activity
    WHERE datname = current_database() AND usename = current_user
    AND application_name LIKE 'ciub%' AND wait_event_type = 'Client'
    AND state_change < clock_timestamp() - make_interval(secs => :seconds)
    AND pid IN (
        SELECT unnest(pg_blocking_pids(pid)) FROM pg_stat_activity
        WHERE datname = current_database() AND wait_event_type = 'Lock'
    )
""")

logger = logging.getLogger(__name__)


async def end_frozen_sessions(database: Database) -> None:
    """Their work is rolled back. If their process wakes, it finds an outage, and tries again."""
    end = _END.bindparams(seconds=SILENT_SECONDS)
    if ended := await database.read(lambda db: sum(db.scalars(end)), is_urgent=True):
        metrics.FROZEN_SESSIONS.inc(ended)
        logger.warning("ended a transaction of a process that held a lock and did nothing")
