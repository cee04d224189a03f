"""The lane for replays, verification and odds: worker processes that give way to the server."""

from collections.abc import Callable, Coroutine, Hashable
from typing import Any, Final, TypeVar

from cachetools import LRUCache

from domain.reasons import Reason
from domain.refusals import Refused
from infra.concurrency.clients import CLIENT, current_client, start_shared
from infra.concurrency.single_flight import SingleFlightCache
from infra.concurrency.turns import Turns
from infra.concurrency.worker_pool import MAX_PROCESSES, WorkerPool
from infra.telemetry import metrics

T = TypeVar("T")

RESULTS_KEPT: Final = 1000
MOST_WAITING: Final = 500  # jobs of one client


class HeavyLane:
    """Clients take turns here. A job fetches its input, and then calls `in_worker`."""

    def __init__(self, *, gives_way: bool = True) -> None:
        self._pool = WorkerPool(gives_way=gives_way)
        self._turns = Turns(MAX_PROCESSES, per_client=MAX_PROCESSES - 1)
        self._results = SingleFlightCache(self._turns, LRUCache(RESULTS_KEPT))

    async def once(self, key: Hashable, job: Callable[[], Coroutine[Any, Any, T]]) -> T:
        """The job's result, which is kept: `key` must stand for all that it depends on."""
        if key not in self._results:
            self._check_room()
        return await self._results.get(key, job)

    async def run(self, job: Callable[[], Coroutine[Any, Any, T]]) -> T:
        """The result of a job that is not worth keeping."""
        self._check_room()
        return await self.run_for(current_client(), job)

    async def run_for(self, client: str | None, job: Callable[[], Coroutine[Any, Any, T]]) -> T:
        """Like `run`, in the turn of someone whom the server acts for. It is never refused."""
        payer = CLIENT.get()
        return await self._turns.run(client, lambda: start_shared(job(), payer))

    async def in_worker(self, work: Callable[[], T]) -> T:
        """Within a job: the result of `work`, which must be picklable and import little."""
        result, seconds = await self._pool.run(work)
        metrics.WORKER_SECONDS.inc(seconds)
        if payer := CLIENT.get():
            payer.charge(seconds)
        return result

    def waiting(self, client: str) -> int:
        """How many of the client's jobs have yet to start."""
        return self._turns.waiting(client)

    async def close(self) -> None:
        await self._pool.close()

    def _check_room(self) -> None:
        client = current_client()
        if client is not None and self.waiting(client) >= MOST_WAITING:
            metrics.READS_SHED.labels("address").inc()
            raise Refused(Reason.TOO_MANY_HEAVY_JOBS, retry_after=2, most=MOST_WAITING)
