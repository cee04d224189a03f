"""The log of all matches' events, on the recorders of `eventsourcing`."""

from infra.event_log.events_table import TABLE
from infra.event_log.log import Changes, Conflict, EventLog
from infra.event_log.rows import Bookmark, EventRow, Head, LoggedEntry

__all__ = [
    "TABLE",
    "Bookmark",
    "Changes",
    "Conflict",
    "EventLog",
    "EventRow",
    "Head",
    "LoggedEntry",
]
