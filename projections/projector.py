"""Keeping projections up with the log. Any number of processes may do so at once."""

import asyncio
from collections.abc import Iterable
from functools import partial
from typing import Any, Final, TypeVar, cast

from sqlalchemy import insert, select, update

from infra.loops import repeat
from infra.store import Store
from infra.tables import projection_cursors as cursors
from infra.wakeups import Wakeups
from projections.projection import Projection, Tables

P = TypeVar("P", bound=Projection[Any])

BATCH: Final = 100
IDLE_SECONDS: Final = 2.0
GATHER_SECONDS: Final = 0.1  # under load, one transaction then takes many events


class Projector:
    def __init__(self, store: Store, kinds: Iterable[type[Projection[Any]]]) -> None:
        self._store = store
        self._projections = {kind: kind(store, Tables()) for kind in kinds}
        self._turns = {kind: asyncio.Lock() for kind in self._projections}

    def __getitem__(self, kind: type[P]) -> P:
        return cast(P, self._projections[kind])

    def create_tables(self) -> None:
        with self._store.database.changing_schema() as connection:
            known = set(connection.scalars(select(cursors.c.name)))
            for projection in self._projections.values():
                if projection.name not in known:
                    projection.tables.metadata.create_all(connection)
                    row = {"name": projection.name, "version": projection.version, "position": 0}
                    connection.execute(insert(cursors), row)

    async def caught_up(self, kind: type[P]) -> P:
        """The projection, with everything in it that was committed before this call."""
        projection = self[kind]
        async with self._turns[kind]:
            while await self._store.database.in_writer(partial(self._advance, projection)):
                pass
        return projection

    async def run(self, wakeups: Wakeups) -> None:
        async with asyncio.TaskGroup() as tasks:
            for kind in self._projections:
                tasks.create_task(self._follow(kind, wakeups))

    async def _follow(self, kind: type[Projection[Any]], wakeups: Wakeups) -> None:
        async def advance() -> None:
            await self.caught_up(kind)
            await asyncio.sleep(GATHER_SECONDS)

        with wakeups.signal(kind.event_types) as news:
            await repeat(f"projection {kind.name}", advance, every=IDLE_SECONDS, woken_by=news)

    def _advance(self, projection: Projection[Any]) -> bool:
        """Takes one batch. True if there may be more."""
        database, log = self._store
        mine = cursors.c.name == projection.name
        with database.reading() as connection:
            position: int = connection.execute(select(cursors.c.position).where(mine)).scalar_one()
        head = log.head()
        if head <= position:
            return False
        notices = log.tail(position, BATCH, projection.event_types, up_to=head)
        reached = notices[-1].position if len(notices) == BATCH else head
        facts = [projection.digest(notice) for notice in notices]
        with database.writing() as connection:
            claim = update(cursors).where(mine, cursors.c.position == position)
            if not connection.execute(claim.values(position=reached)).rowcount:
                return True  # another process took this batch
            for fact in facts:
                projection.apply(connection, fact)
        return reached < head
