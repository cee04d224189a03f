"""Doing work once for all who need it at the same time.

The work runs in a task of its own, and goes on if those who wait for it give up.
"""

import asyncio
from collections.abc import Awaitable, Callable, Coroutine, Hashable, MutableMapping
from functools import partial
from typing import Any, Generic, TypeVar

from infra.concurrency.clients import CLIENT, Client, current_client, start_shared
from infra.concurrency.turns import Turns

A = TypeVar("A")
T = TypeVar("T")


class SingleFlightCache:
    """Keeps results by key, and computes a missing one once.

    The work is queued under each caller's client and runs at the first of their turns, so nobody
    waits in another client's queue.
    """

    def __init__(self, turns: Turns, results: MutableMapping[Hashable, asyncio.Task[Any]]) -> None:
        self._turns = turns
        self._results = results

    def __contains__(self, key: Hashable) -> bool:
        return key in self._results

    async def get(self, key: Hashable, compute: Callable[[], Coroutine[Any, Any, T]]) -> T:
        """The result under this key. A failure is not kept."""
        task: asyncio.Task[T] | None = self._results.get(key)
        if task is not None:
            return await asyncio.shield(task)
        return await self._turns.run(
            current_client(), partial(self._start, key, compute, CLIENT.get())
        )

    def forget(self, key: Hashable) -> None:
        self._results.pop(key, None)

    def _start(
        self, key: Hashable, compute: Callable[[], Coroutine[Any, Any, T]], payer: Client | None
    ) -> asyncio.Task[T]:
        task: asyncio.Task[T] | None = self._results.get(key)
        if task is None:
            task = self._results[key] = start_shared(compute(), payer)
            task.add_done_callback(partial(self._forget_failure, key))
        return task

    def _forget_failure(self, key: Hashable, task: asyncio.Task[Any]) -> None:
        if (task.cancelled() or task.exception()) and self._results.get(key) is task:
            self.forget(key)


class SharedCall(Generic[A, T]):
    """Concurrent callers share one call of some work, which gets up to `most` of their arguments.

    Unlike a cache, it gives nobody the result of a call that began before they asked. Calls run one
    after another, unless they may `overlap`.
    """

    __slots__ = ("_arguments", "_last", "_most", "_overlap")

    def __init__(self, most: float = float("inf"), *, overlap: bool = False) -> None:
        self._most = most
        self._overlap = overlap
        self._last: asyncio.Task[T] | None = None
        self._arguments: list[A] | None = None  # of the last call, until it begins

    async def join(
        self, work: Callable[[list[A]], Awaitable[T]], argument: A, payer: Client | None = None
    ) -> T:
        if self._last is None or self._arguments is None or len(self._arguments) >= self._most:
            self._arguments = []
            self._last = start_shared(self._call(work, self._arguments, self._last), payer)
        self._arguments.append(argument)
        return await asyncio.shield(self._last)

    async def _call(
        self,
        work: Callable[[list[A]], Awaitable[T]],
        arguments: list[A],
        earlier: asyncio.Task[T] | None,
    ) -> T:
        if earlier and not (earlier.done() or self._overlap):
            await asyncio.wait([earlier])
        if self._arguments is arguments:
            self._arguments = None
        try:
            return await work(arguments)
        finally:
            if self._last is asyncio.current_task():
                self._last = None
