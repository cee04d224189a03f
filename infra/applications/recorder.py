"""An application's events in an ordinary table, so that they commit with other rows."""

from collections.abc import Sequence
from typing import Any, NoReturn
from uuid import UUID

from eventsourcing.persistence import ApplicationRecorder, Notification, StoredEvent
from sqlalchemy import ColumnElement, Connection, Table, func, insert, select


class TableRecorder(ApplicationRecorder):
    """Reads and writes through one connection. Writers must take turns."""

    def __init__(self, connection: Connection, table: Table) -> None:
        self._connection = connection
        self._table = table
        self._columns = table.c

    def insert_events(self, stored_events: Sequence[StoredEvent], **_: Any) -> list[int]:
        first = (self.max_notification_id() or 0) + 1
        positions = list(range(first, first + len(stored_events)))
        rows = [
            {**vars(event), "originator_id": str(event.originator_id), "position": position}
            for position, event in zip(positions, stored_events, strict=True)
        ]
        if rows:
            self._connection.execute(insert(self._table), rows)
        return positions

    def select_events(
        self,
        originator_id: UUID | str,
        *,
        gt: int | None = None,
        lte: int | None = None,
        desc: bool = False,
        limit: int | None = None,
    ) -> list[Notification]:
        version = self._columns.originator_version
        conditions = [self._columns.originator_id == str(originator_id), version > (gt or 0)]
        if lte is not None:
            conditions.append(version <= lte)
        return self.select(*conditions, limit=limit, newest_first=desc)

    def select_notifications(
        self,
        start: int | None,
        limit: int,
        stop: int | None = None,
        topics: Sequence[str] = (),
        *,
        inclusive_of_start: bool = True,
    ) -> list[Notification]:
        position = self._columns.position
        conditions = [position >= (start or 0) + (not inclusive_of_start)]
        if stop is not None:
            conditions.append(position <= stop)
        if topics:
            conditions.append(self._columns.topic.in_(topics))
        return self.select(*conditions, limit=limit)

    def select(
        self, *conditions: ColumnElement[bool], limit: int | None, newest_first: bool = False
    ) -> list[Notification]:
        """The events that meet the conditions, in the order of their positions."""
        position = self._columns.position
        query = select(self._table).where(*conditions).limit(limit)
        rows = self._connection.execute(
            query.order_by(position.desc() if newest_first else position)
        )
        return [
            Notification(
                UUID(row.originator_id), row.originator_version, row.topic, row.state, row.position
            )
            for row in rows
        ]

    def max_notification_id(self) -> int | None:
        last: int | None = self._connection.scalar(select(func.max(self._columns.position)))
        return last

    def subscribe(self, gt: int | None = None, topics: Sequence[str] = ()) -> NoReturn:
        raise NotImplementedError("a recorder lives for one transaction")
