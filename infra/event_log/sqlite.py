"""The log on SQLite."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, Final

from eventsourcing.persistence import StoredEvent
from eventsourcing.sqlite import SQLiteApplicationRecorder, SQLiteCursor, SQLiteDatastore

from infra.database.database import READERS, WAIT_SECONDS, WRITERS, Database
from infra.event_log.events_table import TABLE, values_of

_ROWS_PER_INSERT: Final = 200  # older SQLite takes 999 parameters


class SQLiteRecorder(SQLiteApplicationRecorder):
    """The library's recorder, with an insert of many rows at a time."""

    def __init__(self, database: Database) -> None:
        datastore = SQLiteDatastore(
            Path(str(database.url.database)).as_uri(),
            lock_timeout=WAIT_SECONDS,
            pool_size=READERS + WRITERS + 1,
            originator_id_type="text",
        )
        super().__init__(datastore, events_table_name=TABLE)

    def _insert_events(
        self, c: SQLiteCursor, stored_events: Sequence[StoredEvent], **_: Any
    ) -> None:
        """Inserts many rows a statement, since the thread waits for the GIL after each one."""
        for start in range(0, len(stored_events), _ROWS_PER_INSERT):
            events = stored_events[start : start + _ROWS_PER_INSERT]
            places = ", ".join(["(?, ?, ?, ?)"] * len(events))
            values = [value for event in events for value in values_of(event)]
            c.execute(f"INSERT INTO {TABLE} VALUES {places}", values)
