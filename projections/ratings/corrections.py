"""Applying bans, erasures and voids to the ratings. None of them is an event of a match."""

import logging
from collections.abc import Collection
from contextlib import suppress
from functools import partial
from typing import cast

from sqlalchemy.exc import ProgrammingError

from domain.match.ids import PlayerId
from infra.errors import StorageUnavailable
from infra.store import Store
from infra.telemetry import metrics
from projections.cursor import Cursor
from projections.projector import Projector
from projections.ratings import listings
from projections.ratings.ratings import Ratings
from projections.rebuild import Rebuild

logger = logging.getLogger(__name__)


class Corrections:
    """Compares the ratings with the accounts and the voids, and mends them.

    It keeps no state, so any process can take over at any point.
    """

    def __init__(self, store: Store, projector: Projector) -> None:
        self._in_thread = projector.in_thread
        self._database = store.database
        self._rebuild = Rebuild(store, Ratings)

    async def relist(self, players: Collection[PlayerId] | None = None) -> None:
        """Takes players off the boards or back, as their accounts say. None means all."""
        # The new tables first, since they may take the old ones' place in between.
        for cursor in (self._rebuild.next, self._rebuild.live):
            with suppress(StorageUnavailable):  # the ratings' keeper will get there
                for player in await self._database.in_reader(partial(self._wrong, cursor, players)):
                    await self._database.in_writer(partial(self._relist, cursor, player))

    async def needs_recount(self) -> bool:
        return await self._database.in_reader(self._needs_recount)

    async def recount(self) -> None:
        """Counts the ratings again beside the old ones, until they honour every void."""
        while await self.needs_recount():
            if await self._in_thread(partial(self._rebuild.begin, unless_current=True)):
                logger.info("counting the ratings again, after a void or a restored match")
                metrics.RECOUNTS.inc()
            while await self._in_thread(self._rebuild.step):
                pass

    def _needs_recount(self) -> bool:
        live = self._rebuild.live
        with self._database.reading() as connection:
            return live.has_this_version(connection) and live.projection.is_outdated(connection)

    def _wrong(self, cursor: Cursor, players: Collection[PlayerId] | None) -> list[PlayerId]:
        tables = cast(Ratings, cursor.projection).score_tables
        with self._database.reading() as connection, suppress(ProgrammingError):  # just swapped
            if cursor.has_this_version(connection):
                return listings.listed_wrongly(connection, tables, players)
        return []

    def _relist(self, cursor: Cursor, player: PlayerId) -> None:
        with self._database.writing() as connection:
            if cursor.lock(connection) and cursor.has_this_version(connection):
                listings.relist(connection, cast(Ratings, cursor.projection).score_tables, player)
