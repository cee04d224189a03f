"""Acting on each new event at least once."""

import time
from collections.abc import Awaitable, Callable, Collection, Sequence
from typing import Final, Protocol

from sqlalchemy import Connection, select

from domain.match.events import Event
from infra.database.sql import insert_if_absent, upsert
from infra.database.tables import reactor_cursors
from infra.event_log.follower import Batch, Follower
from infra.event_log.losses import Losses
from infra.event_log.rows import LoggedEntry
from infra.store import Store

SAVE_SECONDS: Final = 2.0  # what lies within them is only done again after a crash

_columns: Final = reactor_cursors.c


class Position(Protocol):
    """Where a reactor's position is kept."""

    def load(self) -> int | None:
        """None if the reactor has not been started. It may block."""

    async def save(self, position: int) -> None: ...


class Reactor:
    """Passes the events of `types` to `react`, in the log's order. After an error they come again.

    Several processes may run one, and may repeat a batch. So whatever `react` causes needs an id
    that follows from its event.
    """

    def __init__(
        self,
        store: Store,
        types: Collection[type[Event]],
        position: Position,
        react: Callable[[Sequence[LoggedEntry]], Awaitable[None]],
    ) -> None:
        self.types = types
        self._database = store.database
        self._follower = Follower(store.log, types)
        self._position = position
        self._react = react
        self._reached = 0

    async def catch_up(self) -> None:
        while found := await self._database.in_reader(self._read):
            batch, entries = found
            if entries:
                await self._react(entries)
            self._reached = batch.reached
            await self._position.save(batch.reached)
            if not batch.has_more:
                return

    async def forget(self) -> None:
        """Makes it go on from the position that is kept, as it must after a loss of commits."""
        self._reached = 0

    def _read(self) -> tuple[Batch, list[LoggedEntry]] | None:
        if (kept := self._position.load()) is None:
            return None
        batch = self._follower.read(max(self._reached, kept))
        return batch, self._follower.entries(batch)


class SinceStart:
    """The position of a reactor that begins when its process does, and again after each loss."""

    def __init__(self, losses: Losses) -> None:
        self._losses = losses

    def load(self) -> int:
        return self._losses.start_position

    async def save(self, position: int) -> None:
        pass


class SavedPosition:
    """A position in the table `reactor_cursors`. Unlike a projection's, it is never rebuilt."""

    def __init__(self, store: Store, name: str, *, from_the_first_event: bool = False) -> None:
        """Unless it begins `from_the_first_event`, the reactor waits for `start`."""
        self._before_start = 0 if from_the_first_event else None
        self._store = store
        self._name = name
        self._loaded = 0
        self._saved_at = 0.0

    def start(self, connection: Connection) -> int:
        """Lets the reactor begin at the log's head, unless it has begun. Returns the head."""
        head = self._row(connection, up_to=None)
        statement = insert_if_absent(self._store.database, reactor_cursors)
        connection.execute(statement, {"name": self._name, **head})
        return int(head["position"] or 0)

    def load(self) -> int | None:
        """Where the cursor's event stands now. A dump and restore may have moved it."""
        database, log = self._store
        with database.reading() as connection:
            query = select(reactor_cursors).where(_columns.name == self._name)
            row = connection.execute(query).first()
        if row is None:
            return self._before_start
        moved = log.position_of(row.match_id, row.version) if row.match_id else None
        self._loaded = moved or min(int(row.position), log.head())
        return self._loaded

    async def save(self, position: int) -> None:
        if position > self._loaded and time.monotonic() > self._saved_at + SAVE_SECONDS:
            change = upsert(self._store.database, reactor_cursors).values(name=self._name)
            await self._store.database.write(lambda db: db.execute(change, self._row(db, position)))
            self._saved_at = time.monotonic()

    def _row(self, connection: Connection, up_to: int | None) -> dict[str, str | int | None]:
        last = self._store.log.bookmark(connection, up_to)
        if last is None:
            return {"position": 0, "match_id": None, "version": None}
        return {"position": last.position, "match_id": last.match_id, "version": last.version}
