"""The log of all events. Only this package speaks to `eventsourcing`."""

from infra.event_log.events_table import TABLE
from infra.event_log.log import Changes, Conflict, EventLog, EventRow, LoggedEntry

__all__ = ["TABLE", "Changes", "Conflict", "EventLog", "EventRow", "LoggedEntry"]
