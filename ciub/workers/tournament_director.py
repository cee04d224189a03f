"""The reactor that brings matches' results to their tournaments, and starts each round."""

import asyncio
import logging
from collections import defaultdict
from collections.abc import Awaitable, Iterable, Sequence
from typing import Final

from cachetools import TTLCache

from api.services import Services
from api.usecases.directing import note_results, take_due_steps
from api.usecases.permissions import SERVER
from domain.game.events import MatchFinished, PlayerTimedOut
from domain.match.events import MatchCancelled
from domain.match.ids import TournamentId
from infra.concurrency.heavy_lane import HeavyLane
from infra.errors import StorageUnavailable
from infra.event_log import LoggedEntry
from infra.event_log.reactor import Reactor, SavedPosition
from infra.tournaments.tournaments import REACTOR
from projections.tournaments.backlog import Backlog, PairedTable

AT_A_TIME: Final = 8  # tournaments
AFTER_FAILURE_SECONDS: Final = 60
FAILURES_KEPT: Final = 10_000

logger = logging.getLogger(__name__)


class TournamentDirector:
    """Reads results from the log, and sweeps for voids and damage, which have no event there."""

    def __init__(self, services: Services, lane: HeavyLane) -> None:
        types = MatchFinished, MatchCancelled, PlayerTimedOut
        position = SavedPosition(services.store, REACTOR)
        self.reactor = Reactor(services.store, types, position, self._react)
        self._services = services
        self._lane = lane
        self._backlog = Backlog(services.store.database)
        self._failed: TTLCache[TournamentId, None] = TTLCache(FAILURES_KEPT, AFTER_FAILURE_SECONDS)

    async def _react(self, batch: Sequence[LoggedEntry]) -> None:
        await self._note(await self._backlog.tables_of({logged.match_id for logged in batch}))

    async def sweep(self) -> None:
        await self._note(await self._backlog.tables_with_news())

    async def _note(self, tables: Iterable[PairedTable]) -> None:
        by_tournament = defaultdict(list)
        for table in tables:
            by_tournament[table.tournament_id].append(table)
        for id, theirs in by_tournament.items():
            if id not in self._failed:
                await self._apart(id, note_results(self._services, SERVER, id, theirs))

    async def take_steps(self) -> None:
        services, room = self._services, asyncio.Semaphore(AT_A_TIME)

        async def take(id: TournamentId) -> None:
            async with room:
                await self._apart(id, take_due_steps(services, SERVER, id, self._lane))

        due = await self._backlog.due(services.now())
        await asyncio.gather(*(take(id) for id in due if id not in self._failed))

    async def _apart(self, id: TournamentId, work: Awaitable[None]) -> None:
        """Logs one tournament's failure, so that the others go on. It is tried again later."""
        try:
            await work
        except StorageUnavailable:
            raise
        except Exception:
            logger.exception("cannot direct tournament %s", id)
            self._failed[id] = None
