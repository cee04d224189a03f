"""Queueing clients fairly for a scarce resource, such as threads or worker processes."""

import asyncio
from collections.abc import Callable
from functools import partial
from itertools import islice
from time import perf_counter
from typing import Any, Final, NamedTuple, TypeVar

from cachetools import TTLCache

from infra.scheduling.bills import BILL, LOOK_AGAIN_SECONDS, MEMORY_SECONDS, Bill, Debt

T = TypeVar("T")

COMPARED: Final = 16  # clients, those that have waited longest


class _Job(NamedTuple):
    start: Callable[[], asyncio.Future[Any]]
    bill: Bill | None


class Turns:
    """Runs a few jobs at a time. The client that has used the least of late goes first."""

    def __init__(self, slots: int, *, per_client: int = 1) -> None:
        self._slots = slots
        self._per_client = per_client
        self._running: list[str | None] = []
        self._queues: dict[str | None, dict[asyncio.Future[Any], _Job]] = {}
        self._debts: TTLCache[str | None, Debt] = TTLCache(100_000, MEMORY_SECONDS)
        self._timer: asyncio.TimerHandle | None = None

    def waiting(self, client: str | None) -> int:
        return len(self._queues.get(client, ()))

    async def run(self, client: str | None, start: Callable[[], asyncio.Future[T]]) -> T:
        """Calls `start` in the client's turn, which lasts until that job is done.

        If the caller is cancelled before then, the job is dropped. Work that is no client's has
        None as its client, and may use every slot.
        """
        answer: asyncio.Future[T] = asyncio.get_running_loop().create_future()
        self._queues.setdefault(client, {})[answer] = _Job(start, BILL.get())
        self._dispatch()
        try:
            return await answer
        finally:
            self._unqueue(client, answer)

    def _unqueue(self, client: str | None, answer: asyncio.Future[Any]) -> None:
        if (queue := self._queues.get(client)) and queue.pop(answer, None) and not queue:
            del self._queues[client]

    def _dispatch(self) -> None:
        while len(self._running) < self._slots:
            due = list(islice(filter(self._may_start, self._queues), COMPARED))
            if not due:
                return
            client = min(due, key=self._debt_of)
            self._queues[client] = self._queues.pop(client)
            answer, (start, _) = next(iter(self._queues[client].items()))
            self._unqueue(client, answer)
            if not answer.cancelled():
                job = start()
                self._running.append(client)
                job.add_done_callback(partial(self._finish, client, answer, perf_counter()))

    def _may_start(self, client: str | None) -> bool:
        if client is not None and self._running.count(client) >= self._per_client:
            return False
        _, bill = next(iter(self._queues[client].values()))
        if not (bill and bill.share.must_give_way):
            return True
        loop = asyncio.get_running_loop()
        self._timer = self._timer or loop.call_later(LOOK_AGAIN_SECONDS, self._look_again)
        return False

    def _look_again(self) -> None:
        self._timer = None
        self._dispatch()

    def _debt_of(self, client: str | None) -> float:
        debt = self._debts.get(client)
        return debt.cleared_at if debt else 0

    def _finish(
        self,
        client: str | None,
        answer: asyncio.Future[Any],
        began: float,
        job: asyncio.Future[Any],
    ) -> None:
        self._running.remove(client)
        debt = self._debts[client] = self._debts.get(client) or Debt()
        debt.add(perf_counter() - began)
        if job.cancelled():
            answer.cancel()
        elif (error := job.exception()) and not answer.done():
            answer.set_exception(error)
        elif not answer.done():
            answer.set_result(job.result())
        self._dispatch()
