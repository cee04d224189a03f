"""Applying bans, erasures and voids to the figures. None of them is an event of a match."""

import logging
from contextlib import suppress
from functools import partial
from typing import Final, NamedTuple, cast

from sqlalchemy import Connection, delete, select

from domain.match.ids import PlayerId
from infra.concurrency.heavy_lane import HeavyLane
from infra.database.tables import pending_listings
from infra.errors import StorageUnavailable
from infra.store import Store
from infra.telemetry import metrics
from projections.cursor import Cursor
from projections.projector import Projector
from projections.ratings.ratings import Ratings
from projections.rebuild import Rebuild
from projections.results.exclusions import revision
from projections.results.recount import call_off, claim, recount_in_a_worker
from projections.results.result_projection import ResultProjection
from projections.statistics import Statistics

RECOUNTED: Final = Ratings, Statistics

logger = logging.getLogger(__name__)


class Outdated(NamedTuple):
    """A projection that does not honour every void. `position` is that of its recount, if any."""

    projection: ResultProjection
    position: int | None


class Corrections:
    """Mends the figures. It keeps no state, so any process can take over at any point."""

    def __init__(self, store: Store, projector: Projector) -> None:
        self._database = store.database
        self._ratings = Rebuild(store, Ratings)
        self._cursors = [Cursor(kind.name, projector[kind]) for kind in RECOUNTED]

    async def changed_accounts(self) -> list[tuple[str, PlayerId]]:
        """The bans, erasures and changes of kind that are yet to be applied, each with its id."""
        query = select(pending_listings)
        return await self._database.read(lambda db: [(id, p) for id, p in db.execute(query)])

    async def relist(self, change_id: str, player: PlayerId) -> None:
        """Takes a player off the boards or back, as their account asks, and ends the change."""
        await self._database.write(partial(self._relist, change_id, player))

    async def outdated(self) -> dict[str, Outdated]:
        """The projections that need a recount, by their names."""
        return await self._database.read(self._outdated)

    async def recount(self, lane: HeavyLane) -> None:
        """Counts each outdated projection again, in a worker process."""
        if outdated := await self.outdated():
            logger.info("counting again, after a void or a restored match")
            metrics.RECOUNTS.inc()
        for projection, _ in outdated.values():
            if wanted := await self._database.write(partial(claim, projection=projection)):
                work = partial(
                    recount_in_a_worker, self._database.address, type(projection), wanted
                )
                try:
                    await lane.run_for(None, partial(lane.in_worker, work))
                except BaseException:  # above all a cancellation, which the worker would outlast
                    with suppress(StorageUnavailable):
                        stop = partial(call_off, projection=projection, wanted=wanted)
                        await self._database.write(stop)
                    raise

    def _outdated(self, connection: Connection) -> dict[str, Outdated]:
        wanted, found = revision(connection), {}
        for cursor in self._cursors:
            if cursor.has_this_version(connection):
                projection = cast(ResultProjection, cursor.projection)
                state = connection.execute(select(projection.state)).one()
                if state.honours != wanted:
                    found[cursor.name] = Outdated(projection, state.recount_position)
        return found

    def _relist(self, id: str, player: PlayerId, connection: Connection) -> None:
        for cursor in (self._ratings.next, self._ratings.live):  # the order of a rebuild's locks
            if cursor.lock(connection) and cursor.has_this_version(connection):
                cast(Ratings, cursor.projection).score_tables.relist(connection, player)
        connection.execute(delete(pending_listings).where(pending_listings.c.id == id))
