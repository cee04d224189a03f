"""The log on PostgreSQL."""

from collections.abc import Sequence
from typing import Final

import msgspec
from eventsourcing.persistence import IntegrityError, OperationalError
from eventsourcing.postgres import PostgresApplicationRecorder, PostgresDatastore
from eventsourcing.utils import retry

from domain.match.ids import MatchId
from infra.database.database import Database
from infra.event_log.events_table import TABLE, Joined, joining
from infra.event_log.postgres_pool import LogPool
from infra.event_log.postgres_statement import PreparedStatement
from infra.event_log.rows import EventRow, Head

_SCHEMA: Final = f"""
    SELECT coalesce(min(nspname), current_schema()) FROM pg_namespace
    WHERE oid = (SELECT relnamespace FROM pg_class WHERE oid = to_regclass('{TABLE}'))
"""

# Heads and rows go as JSON, since the driver would convert an array's items one by one, in Python.
# A subquery for each head, since a join could be planned as a scan while the table is small.
_LACKING: Final = f"""
    SELECT head->>0 AS id FROM jsonb_array_elements({{heads}}::jsonb) AS head
    WHERE (
        SELECT position(convert_to(head->>2, 'UTF8') IN state) > 0 FROM {TABLE}
        WHERE originator_id = head->>0 AND originator_version = (head->1)::bigint
    ) IS NOT TRUE
"""

# Appends take turns, so that positions are committed in order. The library would lock the table
# over several round trips, which lets a busy replica, or a vacuum, hold up all the others.
_APPEND: Final = f"""
    INSERT INTO {TABLE} (originator_id, originator_version, topic, state)
    SELECT event->>0, (event->1)::bigint, event->>2, decode(event->>3, 'base64')
    FROM jsonb_array_elements($1::jsonb) AS event
    WHERE NOT EXISTS ({_LACKING.format(heads="$2")})
    AND (SELECT pg_advisory_xact_lock({int.from_bytes(b"ciub log")})) IS NOT NULL
"""

_JOINED: Final = joining("string_agg(state, ',') {}", "%s")


class PostgresRecorder(PostgresApplicationRecorder):
    """The library's recorder, with our own pool, and an append that checks what it follows."""

    def __init__(self, database: Database) -> None:
        with database.reading() as connection:
            schema = connection.exec_driver_sql(_SCHEMA).scalar_one()
        datastore = PostgresDatastore(
            dbname="", host="", port="", user="", password="", originator_id_type="text"
        )
        datastore.schema = schema
        datastore.pool = LogPool(database.url)  # type: ignore[assignment]
        super().__init__(datastore, events_table_name=TABLE)
        self._append = PreparedStatement("ciub_append", _APPEND)

    @retry(OperationalError, max_attempts=2)  # a pooled connection may be stale
    def append(self, rows: Sequence[EventRow], after: Sequence[Head]) -> bool:
        """False if a version is taken, or a predecessor is gone."""
        parameters = [msgspec.json.encode(rows), msgspec.json.encode(after)]
        try:
            with self.datastore.get_connection() as connection:
                return self._append.execute(connection, parameters) > 0
        except IntegrityError:
            return False

    @retry(OperationalError, max_attempts=2)
    def lacking(self, heads: Sequence[Head]) -> list[MatchId]:
        query, parameter = _LACKING.format(heads="%s"), msgspec.json.encode(heads).decode()
        with self.datastore.get_connection() as connection:
            return [row["id"] for row in connection.execute(query, [parameter])]

    @retry(OperationalError, max_attempts=2)
    def joined(self, match_id: MatchId) -> Joined:
        with self.datastore.get_connection() as connection:
            [row] = connection.execute(_JOINED, [match_id], binary=True)
        return Joined(**row)
