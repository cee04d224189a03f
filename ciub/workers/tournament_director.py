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
from infra.concurrency.loops import repeat
from infra.errors import StorageUnavailable, UpgradeUnderWay
from infra.event_log import LoggedEntry
from infra.event_log.reactor import Reactor
from infra.scheduling.heavy_lane import HeavyLane
from infra.tournaments.tournaments import HINT, REACTOR
from projections.tournaments.backlog import Backlog, PairedTable

TICK_SECONDS: Final = 1.0
SWEEP_SECONDS: Final = 3.0
REST_FACTOR: Final = 50
AT_A_TIME: Final = 8  # tournaments
AFTER_FAILURE_SECONDS: Final = 60
FAILURES_KEPT: Final = 10_000

logger = logging.getLogger(__name__)


class TournamentDirector(Reactor):
    """The log tells it of results. A sweep finds what no event tells: voids, and damage."""

    name = REACTOR
    event_types = (MatchFinished, MatchCancelled, PlayerTimedOut)

    def __init__(self, services: Services, lane: HeavyLane) -> None:
        super().__init__(services.store, services.wakeups)
        self._services = services
        self._lane = lane
        self._backlog = Backlog(services.store.database)
        self._failed: TTLCache[TournamentId, None] = TTLCache(FAILURES_KEPT, AFTER_FAILURE_SECONDS)

    async def run(self) -> None:
        with self._services.wakeups.signal_of([HINT]) as hinted:
            async with asyncio.TaskGroup() as tasks:
                tasks.create_task(super().run())
                tasks.create_task(
                    repeat("directing", self._take_steps, every=TICK_SECONDS, woken_by=hinted)
                )
                tasks.create_task(
                    repeat(
                        "sweeping tournaments",
                        self._sweep,
                        every=SWEEP_SECONDS,
                        rest_factor=REST_FACTOR,
                    )
                )

    async def react(self, batch: Sequence[LoggedEntry]) -> None:
        await self._note(await self._backlog.tables_of({logged.match_id for logged in batch}))

    async def _sweep(self) -> None:
        await self._note(await self._backlog.tables_with_news())

    async def _note(self, tables: Iterable[PairedTable]) -> None:
        by_tournament = defaultdict(list)
        for table in tables:
            by_tournament[table.tournament_id].append(table)
        for id, theirs in by_tournament.items():
            if id not in self._failed:
                await self._apart(id, note_results(self._services, SERVER, id, theirs))

    async def _take_steps(self) -> None:
        services, room = self._services, asyncio.Semaphore(AT_A_TIME)

        async def take(id: TournamentId) -> None:
            async with room:
                await self._apart(id, take_due_steps(services, SERVER, id, self._lane))

        due = await self._backlog.due(services.now())
        await asyncio.gather(*(take(id) for id in due if id not in self._failed))

    async def _apart(self, id: TournamentId, work: Awaitable[None]) -> None:
        """Keeps one tournament's trouble from the others. It stays in the backlog meanwhile."""
        try:
            await work
        except StorageUnavailable:
            raise
        except UpgradeUnderWay as error:
            logger.warning("tournament %s has to wait: %s", id, error)
            self._failed[id] = None
        except Exception:
            logger.exception("cannot direct tournament %s", id)
            self._failed[id] = None
