"""How far a set of tables has got in the log, and taking it further."""

import time
from typing import Any, NamedTuple

from sqlalchemy import Connection, delete, insert, select, update

from infra.database.tables import projection_cursors as cursors
from projections.projection import Projection


class CursorState(NamedTuple):
    """The tables were made by this `version`, and hold all events up to this `position`."""

    version: int
    position: int


class Cursor:
    """A projection's position in the log, kept in one row of `projection_cursors`.

    Every writer of the projection's tables must lock or update that row first. It is their only
    lock.
    """

    def __init__(self, name: str, projection: Projection[Any]) -> None:
        self.name = name
        self.projection = projection
        self.seconds_locked = 0.0  # by the last batch
        self._is_mine = cursors.c.name == name
        self._state = select(cursors.c.version, cursors.c.position).where(self._is_mine)

    def read(self) -> CursorState | None:
        with self.projection.store.database.reading() as connection:
            row = connection.execute(self._state).first()
        return CursorState(*row) if row else None

    def lock(self, connection: Connection) -> CursorState | None:
        row = connection.execute(self._state.with_for_update()).first()
        return CursorState(*row) if row else None

    def create(self, connection: Connection) -> None:
        """Makes the cursor and its empty tables, in place of any that have lost their cursor."""
        self.projection.tables.metadata.drop_all(connection)
        self.projection.tables.metadata.create_all(connection)
        row = {"name": self.name, "version": self.projection.version, "position": 0}
        connection.execute(insert(cursors), row)

    def move(self, connection: Connection, position: int) -> None:
        state = CursorState(self.projection.version, position)
        connection.execute(update(cursors).where(self._is_mine), state._asdict())

    def delete(self, connection: Connection) -> None:
        connection.execute(delete(cursors).where(self._is_mine))

    def advance(self, position: int, slack: int = 0) -> bool:
        """Applies the batch of events after `position`. True if there may be more.

        Up to `slack` events that change nothing are not worth a write.
        """
        projection = self.projection
        database, log = projection.store
        head = log.head()
        if head <= position:
            return False
        batch = log.tail(position, projection.batch_size, projection.event_types, up_to=head)
        if not batch and head - position <= slack:
            return False
        reached = batch[-1].position if len(batch) == projection.batch_size else head
        facts = [projection.prepare(logged) for logged in batch]
        claim = update(cursors).where(
            self._is_mine, cursors.c.version == projection.version, cursors.c.position == position
        )
        with database.writing() as connection:
            started = time.monotonic()
            if not connection.execute(claim.values(position=reached)).rowcount:
                return True  # another process took this batch
            for prepared in facts:
                projection.apply(connection, prepared)
        self.seconds_locked = time.monotonic() - started
        return reached < head
