"""Keeping projections up with the log. Any number of processes may do so at once."""

import asyncio
import logging
from collections.abc import Iterable
from contextlib import nullcontext, suppress
from functools import partial
from typing import Any, Final, NamedTuple, TypeVar, cast

from sqlalchemy import select
from sqlalchemy.exc import IntegrityError

from infra.concurrency.single_flight import SharedCall
from infra.database.tables import projection_cursors as cursors
from infra.errors import StorageUnavailable
from infra.store import Store
from projections.cursor import Cursor, CursorMismatch, CursorState
from projections.projection import BaseProjection, Tables
from projections.rebuild import Rebuild, rebuild_name

P = TypeVar("P", bound=BaseProjection[Any])

WAIT_SECONDS: Final = 1.0  # of a reader who would rather have older figures than none
RETRY_SECONDS: Final = 0.1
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

    def __init__(self, store: Store, kinds: Iterable[type[BaseProjection[Any]]]) -> None:
        self._store = store
        self._updaters = {kind: _Updater(store, kind) for kind in kinds}
        self._threads = asyncio.Semaphore(THREADS)

    def __getitem__(self, kind: type[P]) -> P:
        return cast(P, self._updaters[kind].cursor.projection)

    def create_tables(self) -> None:
        """Creates the tables and the cursor of each projection, as far as they are missing."""
        with self._store.database.changing_schema() as connection:
            known = set(connection.scalars(select(cursors.c.name)))
            for updater in self._updaters.values():
                if updater.cursor.name not in known:
                    updater.cursor.create(connection)
                else:
                    updater.cursor.add_missing_tables(connection)
            for kind in self._updaters:
                if rebuild_name(kind) in known:
                    Rebuild(self._store, kind).next.add_missing_tables(connection)

    async def up_to_date(self, kind: type[P]) -> P:
        """The projection, with everything in it that was committed before this call."""
        await self._catch_up(kind, READERS_SLACK)
        return self[kind]

    async def wait_for(
        self, kind: type[BaseProjection[Any]], *, within: float = WAIT_SECONDS
    ) -> bool:
        """Like `up_to_date`, but gives up after `within` seconds. True if it got there."""
        with suppress(TimeoutError):
            async with asyncio.timeout(within):
                while True:
                    with suppress(StorageUnavailable):
                        await self._catch_up(kind, READERS_SLACK)
                        return True
                    await asyncio.sleep(RETRY_SECONDS)
        return False

    async def progress(self) -> list[Progress]:
        database, log = self._store
        rows = await database.read(lambda db: db.execute(select(cursors)).all())
        states = {row.name: CursorState(row.version, row.position) for row in rows}
        positions = {name: state.position for name, state in states.items()}
        head = await database.in_reader(log.head)
        return [
            Progress(kind.name, *states[kind.name], head, positions.get(rebuild_name(kind)))
            for kind in self._updaters
        ]

    async def advance(self, kind: type[BaseProjection[Any]]) -> None:
        """Like `up_to_date`, but it always saves the cursor."""
        await self._catch_up(kind, slack=0)

    async def _catch_up(self, kind: type[BaseProjection[Any]], slack: int) -> None:
        if kind.source:
            await self._catch_up(kind.source, slack)
        updater = self._updaters[kind]
        while await updater.steps.join(lambda slacks: self._step(updater, min(slacks)), slack):
            pass

    async def _step(self, updater: "_Updater", slack: int) -> bool:
        async with nullcontext() if updater.cursor.projection.serves_play else self._threads:
            return await self._store.database.in_writer(partial(updater.step, slack))


class _Updater:
    """Advances one projection in this process, and rebuilds it if its stored version differs."""

    def __init__(self, store: Store, kind: type[BaseProjection[Any]]) -> None:
        self.cursor = Cursor(kind.name, kind(store, Tables()))
        self.steps: SharedCall[int, bool] = SharedCall()
        self._store = store
        self._kind = kind
        self._rebuild: Rebuild | None = None

    def step(self, slack: int) -> bool:
        """Applies one batch, or does one step of a rebuild. True if there may be more to do."""
        state = self.cursor.read()
        if state is None:
            raise StorageUnavailable(f"the cursor of {self._kind.name} is gone; restart ciub")
        if state.version == self._kind.version:
            self._rebuild = None
            return self._advance(state.position, slack)
        rebuild = self._rebuild or Rebuild(self._store, self._kind)
        if self._rebuild is None:
            logger.warning("rebuilding %s for version %d", self._kind.name, self._kind.version)
            rebuild.begin(unless_current=True)
        self._rebuild = rebuild if rebuild.step() else None
        return True

    def _advance(self, position: int, slack: int) -> bool:
        try:
            return self.cursor.advance(position, slack)
        except (CursorMismatch, IntegrityError):  # the second, if a deleted event recurs
            logger.error(
                "projection %s has counted events that the log has since lost or renumbered, "
                "as after a dump and restore; counting again",
                self._kind.name,
            )
            self.cursor.mark_for_rebuild(position)
            return True
