"""Keeping projections up with the log. Any number of processes may do so at once."""

import asyncio
import logging
import time
from collections.abc import Callable, Iterable
from contextlib import nullcontext, suppress
from functools import partial
from typing import Any, Final, NamedTuple, TypeVar, cast

from sqlalchemy import select
from sqlalchemy.exc import IntegrityError

from infra.cluster.publisher import Wakeups
from infra.concurrency.loops import repeat
from infra.database.tables import projection_cursors as cursors
from infra.errors import NeedsNewerRelease, StorageUnavailable
from infra.scheduling.shared_steps import SharedSteps
from infra.store import Store
from projections.cursor import Adrift, Cursor, CursorState
from projections.projection import Projection, Tables
from projections.rebuild import Rebuild, rebuild_name

P = TypeVar("P", bound=Projection[Any])
T = TypeVar("T")

IDLE_SECONDS: Final = 2.0
WAIT_SECONDS: Final = 1.0  # of a reader who would rather have older figures than none
DEBOUNCE_SECONDS: Final = 0.1  # under load, one transaction then takes many events
ABANDONED_SECONDS: Final = 60.0  # then a newer release is taken to have been rolled back
READERS_SLACK: Final = 2000  # events that a reader passes over without saving the cursor
THREADS: Final = 2  # of the database's writers, for rankings; the others stay free for play

logger = logging.getLogger(__name__)


class Progress(NamedTuple):
    """How far a projection has got. `position`, `head` and `rebuild_position` are in the log."""

    name: str
    version: int
    position: int
    head: int
    rebuild_position: int | None


class Projector:
    """Holds this process's projections, by their class, and brings them up to date."""

    def __init__(self, store: Store, kinds: Iterable[type[Projection[Any]]]) -> None:
        self._store = store
        self._followers = {kind: _Follower(store, kind) for kind in kinds}
        self._threads = asyncio.Semaphore(THREADS)

    def __getitem__(self, kind: type[P]) -> P:
        return cast(P, self._followers[kind].cursor.projection)

    def create_tables(self) -> None:
        """Creates the tables and the cursor of each projection, as far as they are missing."""
        with self._store.database.changing_schema() as connection:
            known = set(connection.scalars(select(cursors.c.name)))
            for follower in self._followers.values():
                if follower.cursor.name not in known:
                    follower.cursor.create(connection)
                else:
                    follower.cursor.add_missing_tables(connection)
            for kind in self._followers:
                if rebuild_name(kind) in known:
                    Rebuild(self._store, kind).next.add_missing_tables(connection)

    async def up_to_date(self, kind: type[P]) -> P:
        """The projection, with everything in it that was committed before this call.

        It falls short of that only while the projection waits for a newer release.
        """
        await self._catch_up(kind, READERS_SLACK)
        return self[kind]

    async def wait_for(self, kind: type[Projection[Any]], *, within: float = WAIT_SECONDS) -> bool:
        """Like `up_to_date`, but gives up after `within` seconds. True if it got there."""
        with suppress(TimeoutError):
            async with asyncio.timeout(within):
                while True:
                    with suppress(StorageUnavailable):
                        if await self._catch_up(kind, READERS_SLACK):
                            return True
                    await asyncio.sleep(DEBOUNCE_SECONDS)
        return False

    async def in_thread(self, work: Callable[[], T]) -> T:
        """Runs other work on the rankings in one of the threads that they may use."""
        async with self._threads:
            return await self._store.database.in_writer(work)

    async def progress(self) -> list[Progress]:
        database, log = self._store
        rows = await database.read(lambda db: db.execute(select(cursors)).all())
        states = {row.name: CursorState(row.version, row.position) for row in rows}
        positions = {name: state.position for name, state in states.items()}
        head = await database.in_reader(log.head)
        return [
            Progress(kind.name, *states[kind.name], head, positions.get(rebuild_name(kind)))
            for kind in self._followers
        ]

    async def run(self, wakeups: Wakeups) -> None:
        """Keeps every projection up with the log, for ever."""
        async with asyncio.TaskGroup() as tasks:
            for kind in self._followers:
                tasks.create_task(self._follow(kind, wakeups))

    async def _follow(self, kind: type[Projection[Any]], wakeups: Wakeups) -> None:
        async def advance() -> None:
            await self._catch_up(kind, slack=0)
            await asyncio.sleep(DEBOUNCE_SECONDS)

        with wakeups.signal(kind.event_types) as news:
            await repeat(f"projection {kind.name}", advance, every=IDLE_SECONDS, woken_by=news)

    async def _catch_up(self, kind: type[Projection[Any]], slack: int) -> bool:
        """Applies all that was committed before this call.

        False if the projection is left to a newer release, which has not got there yet.
        """
        follower = self._followers[kind]
        await follower.steps.finish(partial(self._step, follower, slack))
        return not follower.waits_for_newer_release

    async def _step(self, follower: "_Follower", slack: int) -> bool:
        async with nullcontext() if follower.cursor.projection.serves_play else self._threads:
            return await self._store.database.in_writer(partial(follower.step, slack))


class _Follower:
    """Advances one projection in this process, and rebuilds it if its stored version differs."""

    def __init__(self, store: Store, kind: type[Projection[Any]]) -> None:
        self.cursor = Cursor(kind.name, kind(store, Tables()))
        self.steps = SharedSteps()
        self._store = store
        self._kind = kind
        self._rebuild: Rebuild | None = None
        self._stuck: tuple[CursorState, float] | None = None
        self._obstacle: str | None = None

    @property
    def waits_for_newer_release(self) -> bool:
        return self._stuck is not None or self._obstacle is not None

    def step(self, slack: int) -> bool:
        """Applies one batch, or does one step of a rebuild. True if there may be more to do."""
        try:
            has_more = self._step(slack)
        except NeedsNewerRelease as error:
            if self._obstacle != str(error):
                logger.warning("projection %s stops here: %s", self._kind.name, error)
            self._obstacle = str(error)
            return False
        self._obstacle = None
        return has_more

    def _step(self, slack: int) -> bool:
        state = self.cursor.read()
        if state is None:
            raise StorageUnavailable(f"the cursor of {self._kind.name} is gone; restart ciub")
        if state.version == self._kind.version:
            self._rebuild = self._stuck = None
            return self._advance(state.position, slack)
        if state.version > self._kind.version and not self._is_abandoned(state):
            return False
        rebuild = self._rebuild or Rebuild(self._store, self._kind)
        if self._rebuild is None:
            logger.warning("rebuilding %s for version %d", self._kind.name, self._kind.version)
            rebuild.begin(unless_current=True)
        self._rebuild = rebuild if rebuild.step() else None
        return True

    def _advance(self, position: int, slack: int) -> bool:
        try:
            return self.cursor.advance(position, slack)
        except (Adrift, IntegrityError):  # the second, if a deleted event has happened again
            logger.error(
                "projection %s has counted events that the log has since lost or renumbered, "
                "as after a dump and restore; counting again",
                self._kind.name,
            )
            self.cursor.mark_for_rebuild(position)
            return True

    def _is_abandoned(self, state: CursorState) -> bool:
        """Whether a newer release's tables have stood behind the log for `ABANDONED_SECONDS`.

        A newer release keeps its own tables up for as long as it runs.
        """
        if not self._store.log.tail_rows(state.position, 1, self._kind.event_types):
            self._stuck = None
            return False
        if self._stuck is None or self._stuck[0] != state:
            self._stuck = state, time.monotonic()
        return time.monotonic() - self._stuck[1] > ABANDONED_SECONDS
