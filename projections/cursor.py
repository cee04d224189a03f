"""How far a set of tables has got in the log, and taking it further."""

import time
from typing import Any, Final, NamedTuple

from sqlalchemy import Connection, Update, delete, insert, select, update

from infra.database.sql import upsert
from infra.database.tables import projection_bookmarks as bookmarks
from infra.database.tables import projection_cursors as cursors
from infra.errors import DamagedMatch
from infra.event_log import Bookmark
from projections.projection import BaseProjection, Step

NO_VERSION: Final = 0  # below every release's, so that any of them rebuilds the tables


class CursorState(NamedTuple):
    """The tables were made by this `version`, and hold all events up to this `position`."""

    version: int
    position: int


class CursorMismatch(Exception):
    """The tables have counted events that are no longer at their positions in the log."""


class Cursor:
    """A projection's position in the log, kept in one row of `projection_cursors`.

    Every writer of the projection's tables must lock or update that row first. It is their only
    lock. A bookmark beside it shows whether the positions still mean what they did.
    """

    def __init__(self, name: str, projection: BaseProjection[Any]) -> None:
        self.name = name
        self.projection = projection
        self.seconds_locked = 0.0  # by the last batch
        self._database, self._log = projection.store
        self._is_mine = cursors.c.name == name
        self._state = select(cursors.c.version, cursors.c.position).where(self._is_mine)

    def read(self) -> CursorState | None:
        with self._database.reading() as connection:
            row = connection.execute(self._state).first()
        return CursorState(*row) if row else None

    def lock(self, connection: Connection) -> CursorState | None:
        row = connection.execute(self._state.with_for_update()).first()
        return CursorState(*row) if row else None

    def has_this_version(self, connection: Connection) -> bool:
        """Whether its tables exist, in the shape that this release gives them."""
        return bool(connection.scalar(self._state) == self.projection.version)

    def create(self, connection: Connection) -> None:
        """Makes the cursor and its empty tables, in place of any that are there."""
        self.delete(connection)
        self.projection.tables.metadata.drop_all(connection)
        self.projection.create_tables(connection)
        row = {"name": self.name, "version": self.projection.version, "position": 0}
        connection.execute(insert(cursors), row)

    def add_missing_tables(self, connection: Connection) -> None:
        """A release may add a table without a rebuild, if no older event would put a row in it."""
        if self.has_this_version(connection):
            self.projection.tables.metadata.create_all(connection)

    def move(self, connection: Connection, position: int) -> None:
        state = CursorState(self.projection.version, position)
        connection.execute(update(cursors).where(self._is_mine), state._asdict())
        self._keep(connection, self._log.bookmark(connection, position))

    def delete(self, connection: Connection) -> None:
        connection.execute(delete(cursors).where(self._is_mine))
        self._keep(connection, None)

    def mark_for_rebuild(self, position: int) -> None:
        """Makes the next process that looks rebuild the tables, unless the cursor has moved on."""
        mark = self._at(position).values(version=NO_VERSION, position=0)
        with self._database.writing() as connection:
            if connection.execute(mark).rowcount:
                self._keep(connection, None)

    def advance(self, position: int, slack: int = 0) -> bool:
        """Applies the batch of events after `position`. True if there may be more.

        Up to `slack` events that change nothing are not worth a write. Raises `CursorMismatch`.
        """
        # Before the events are read, so that it vouches for them at the commit.
        with self._database.reading() as connection:
            last = self._log.bookmark(connection)
        head = last.position if last else 0
        step = self.projection.next_step(position, head)
        if slack and not (step.items or step.has_more) and 0 <= head - position <= slack:
            return False
        if head < position or not self.is_anchored():
            raise CursorMismatch
        if last is None or step.reached == position:
            return False
        return not self._commit(position, step, last) or step.has_more

    def apply_all(self, connection: Connection, after: int, up_to: int) -> int:
        """Applies what lies between two positions, in the caller's transaction.

        Returns the position that it reached.
        """
        while True:
            items, after, has_more, _ = self.projection.next_step(after, up_to)
            for prepared in items:
                self.projection.apply(connection, prepared)
            if not has_more:
                return after

    def is_anchored(self) -> bool:
        """Whether the log holds the bookmark. A cursor that has none is trusted."""
        query = select(*bookmarks.c[Bookmark._fields]).where(bookmarks.c.name == self.name)
        with self._database.reading() as connection:
            kept = connection.execute(query).first()
        return kept is None or self._log.holds(Bookmark(*kept))

    def _commit(self, position: int, step: Step[Any], last: Bookmark) -> bool:
        """Applies a batch that was read when the log ended at `last`. False if it could not."""
        items, reached, _, match_ids = step
        log, claim = self._log, self._at(position).values(position=reached)
        log.set_aside.save()  # no match is passed over without a trace
        try:
            with log.examining(*match_ids), self._database.writing() as connection:
                started = time.monotonic()
                if log.bookmark(connection, last.position) != last:
                    return False  # the batch came from a primary that has since failed over
                if not connection.execute(claim).rowcount:
                    return False  # another process took this batch
                for prepared in items:
                    self.projection.apply(connection, prepared)
                is_last = reached == last.position
                self._keep(connection, last if is_last else log.bookmark(connection, reached))
        except DamagedMatch:
            return False
        self.seconds_locked = time.monotonic() - started
        return True

    def _at(self, position: int) -> Update:
        version = self.projection.version
        return update(cursors).where(
            self._is_mine, cursors.c.version == version, cursors.c.position == position
        )

    def _keep(self, connection: Connection, bookmark: Bookmark | None) -> None:
        if bookmark:
            row = {"name": self.name, **bookmark._asdict()}
            connection.execute(upsert(self._database, bookmarks), row)
        else:
            connection.execute(delete(bookmarks).where(bookmarks.c.name == self.name))
