"""The log of all events. Only this package speaks to `eventsourcing`."""

from infra.event_log.log import Changes, Conflict, EventLog, Notice, Row
from infra.event_log.table import TABLE

__all__ = ["TABLE", "Changes", "Conflict", "EventLog", "Notice", "Row"]
