"""The table that `eventsourcing` creates, for the statements that it does not offer."""

from typing import Final

from eventsourcing.persistence import StoredEvent
from sqlalchemy import BigInteger, LargeBinary, Text, column, table

TABLE: Final = "events"

events: Final = table(
    TABLE,
    column("originator_id", Text),
    column("originator_version", BigInteger),
    column("topic", Text),
    column("state", LargeBinary),
)


def values_of(event: StoredEvent) -> tuple[object, ...]:
    return event.originator_id, event.originator_version, event.topic, event.state
