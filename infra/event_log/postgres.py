"""The log on PostgreSQL."""

from collections.abc import Sequence
from typing import Any, Final

from eventsourcing.persistence import OperationalError, StoredEvent
from eventsourcing.postgres import PostgresApplicationRecorder, PostgresDatastore
from eventsourcing.utils import retry

from infra.database.database import Database
from infra.event_log.events_table import TABLE, values_of
from infra.event_log.postgres_pool import LogPool

# Appends take turns, so that positions are committed in order. The library would lock the table
# over several round trips, which lets a busy replica, or a vacuum, hold up all the others.
_APPEND: Final = f"""
    INSERT INTO public.{TABLE} (originator_id, originator_version, topic, state)
    SELECT * FROM unnest(%b::text[], %b::bigint[], %b::text[], %b::bytea[])
    WHERE (SELECT pg_advisory_xact_lock({int.from_bytes(b"ciub log")})) IS NOT NULL
"""


class PostgresRecorder(PostgresApplicationRecorder):
    """The library's recorder, with our own pool and an append of one statement."""

    def __init__(self, database: Database) -> None:
        datastore = PostgresDatastore(
            dbname="", host="", port="", user="", password="", originator_id_type="text"
        )
        datastore.pool = LogPool(database.url)  # type: ignore[assignment]
        super().__init__(datastore, events_table_name=TABLE)

    @retry(OperationalError, max_attempts=2)  # a pooled connection may be stale
    def insert_events(self, stored_events: Sequence[StoredEvent], **_: Any) -> None:
        if stored_events:
            columns = zip(*map(values_of, stored_events), strict=True)
            with self.datastore.get_connection() as connection:
                connection.execute(_APPEND, [list(column) for column in columns], prepare=True)
