"""Reading the log from a cursor, and acting on it at least once."""

import asyncio
import logging
import time
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import ClassVar, Final

from sqlalchemy import Connection, select, update

from domain.match.events import Event
from infra.cluster.publisher import Wakeups
from infra.concurrency.loops import repeat
from infra.database.sql import insert_if_absent
from infra.database.tables import reactor_cursors
from infra.errors import NeedsNewerRelease
from infra.event_log import LoggedEntry
from infra.event_log.follower import Tail, read_tail
from infra.store import Store

BATCH: Final = 500
DEBOUNCE_SECONDS: Final = 0.25
IDLE_SECONDS: Final = 2.0
SAVE_SECONDS: Final = 2.0  # what lies within them is only done again after a crash

_columns: Final = reactor_cursors.c

logger = logging.getLogger(__name__)


def start_cursor(store: Store, connection: Connection, name: str) -> int:
    """Lets a reactor begin at the log's head, unless it has begun. Returns the head."""
    head = _place(store, connection, up_to=None)
    connection.execute(insert_if_absent(store.database, reactor_cursors), {"name": name, **head})
    return int(head["position"] or 0)


class Reactor(ABC):
    """Acts on the events of `event_types`, from `start_cursor` on. It is never rebuilt.

    Any number of processes may run one, and may repeat a batch. So whatever `react` causes needs
    an id that follows from its event.
    """

    name: ClassVar[str]
    event_types: ClassVar[tuple[type[Event], ...]]

    def __init__(self, store: Store, wakeups: Wakeups) -> None:
        self._store = store
        self._wakeups = wakeups
        self._position = 0
        self._saved_at = 0.0

    @abstractmethod
    async def react(self, batch: Sequence[LoggedEntry]) -> None:
        """Acts on events, which come in the log's order. After an error they come again."""

    async def run(self) -> None:
        with self._wakeups.signal(self.event_types) as news:
            await repeat(f"the reactor {self.name}", self._look, every=IDLE_SECONDS, woken_by=news)

    async def _look(self) -> None:
        try:
            await self._catch_up()
        except NeedsNewerRelease as error:
            logger.warning("the reactor %s stops here: %s", self.name, error)
            await asyncio.sleep(10 * IDLE_SECONDS)
        await asyncio.sleep(DEBOUNCE_SECONDS)

    async def _catch_up(self) -> None:
        has_more = True
        while has_more and (step := await self._store.database.in_reader(self._read)):
            saved, tail, has_more = step
            if tail.items:
                await self.react([logged for _, logged in tail.items])
            self._position = tail.reached
            await self._save_now_and_then(saved)
            if tail.obstacle:
                raise NeedsNewerRelease(tail.obstacle)

    def _read(self) -> tuple[int, Tail[LoggedEntry], bool] | None:
        """The saved position, the next batch, and whether more follows. None before the start."""
        if (saved := self._saved_position()) is None:
            return None
        log, after = self._store.log, max(self._position, saved)
        if (head := log.head()) <= after:
            return saved, Tail([], after), False
        tail = read_tail(
            log, self.event_types, lambda each: each, after=after, up_to=head, limit=BATCH
        )
        return saved, tail, tail.reached < head

    def _saved_position(self) -> int | None:
        """Where the cursor's event stands now. A dump and restore may have moved it."""
        database, log = self._store
        with database.reading() as connection:
            row = connection.execute(
                select(reactor_cursors).where(_columns.name == self.name)
            ).first()
        if row is None:
            return None
        moved = log.position_of(row.match_id, row.version) if row.match_id else None
        return moved or min(int(row.position), log.head())

    async def _save_now_and_then(self, saved: int) -> None:
        def save(connection: Connection) -> None:
            place = _place(self._store, connection, self._position)
            connection.execute(update(reactor_cursors).where(_columns.name == self.name), place)

        if self._position > saved and time.monotonic() > self._saved_at + SAVE_SECONDS:
            await self._store.database.write(save)
            self._saved_at = time.monotonic()


def _place(store: Store, connection: Connection, up_to: int | None) -> dict[str, str | int | None]:
    last = store.log.bookmark(connection, up_to)
    if last is None:
        return {"position": 0, "match_id": None, "version": None}
    return {"position": last.position, "match_id": last.match_id, "version": last.version}
