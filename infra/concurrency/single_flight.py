"""Computing what cannot change once, for all who ask."""

import asyncio
from collections.abc import Callable, Coroutine, Hashable
from functools import partial
from typing import Any, TypeVar

from cachetools import LRUCache

from infra.scheduling.bills import Bill, current_client, current_payer, start_shared
from infra.scheduling.turns import Turns

T = TypeVar("T")


class SharedResults:
    """Keeps the last results. A missing one is computed in the turn of whoever gets there first.

    So nobody ever waits in another client's queue.
    """

    def __init__(self, turns: Turns, kept: int) -> None:
        self._turns = turns
        self._results: LRUCache[Hashable, asyncio.Task[Any]] = LRUCache(kept)

    def __contains__(self, key: Hashable) -> bool:
        return key in self._results

    async def get(self, key: Hashable, compute: Callable[[], Coroutine[Any, Any, T]]) -> T:
        """The result under this key. A failure is not kept."""
        task: asyncio.Task[T] | None = self._results.get(key)
        if task is not None:
            return await asyncio.shield(task)
        return await self._turns.run(
            current_client(), partial(self._start, key, compute, current_payer())
        )

    def _start(
        self, key: Hashable, compute: Callable[[], Coroutine[Any, Any, T]], payer: Bill | None
    ) -> asyncio.Task[T]:
        task: asyncio.Task[T] | None = self._results.get(key)
        if task is None:
            task = self._results[key] = start_shared(compute(), payer)
            task.add_done_callback(partial(self._forget_failure, key))
        return task

    def _forget_failure(self, key: Hashable, task: asyncio.Task[Any]) -> None:
        if task.cancelled() or task.exception():
            self._results.pop(key, None)
