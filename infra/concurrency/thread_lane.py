"""Threads for blocking work, some of which clients take turns at."""

import asyncio
import threading
import time
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import TypeVar

from infra.concurrency.clients import current_client, current_slice
from infra.concurrency.time_slices import TimeSlice
from infra.concurrency.turns import Turns

T = TypeVar("T")


class ThreadLane:
    """A pool in which clients together get `for_clients` threads, and each of them one."""

    def __init__(self, name: str, threads: int, *, for_clients: int) -> None:
        self._pool = ThreadPoolExecutor(threads, name)
        self._turns = Turns(for_clients)
        self._began: dict[int, float] = {}  # by thread
        self._is_closed = False

    @property
    def busy_seconds(self) -> float:
        """For how long the oldest of the running jobs has run."""
        now = time.monotonic()
        return now - min(self._began.copy().values(), default=now)

    def run(self, work: Callable[[], T], *, takes_turns: bool = True) -> Awaitable[T]:
        start = partial(self._start, work, current_slice())
        client = current_client() if takes_turns else None
        return start() if client is None else self._turns.run(client, start)

    def close(self) -> None:
        """Waits for the work that has begun, and drops the rest."""
        self._is_closed = True
        self._pool.shutdown(cancel_futures=True)

    def _start(self, work: Callable[[], T], payer: TimeSlice | None) -> asyncio.Future[T]:
        loop = asyncio.get_running_loop()
        if not self._is_closed:
            return loop.run_in_executor(self._pool, self._measure, work, payer)
        dropped: asyncio.Future[T] = loop.create_future()
        dropped.cancel()  # like the work that was waiting when it closed
        return dropped

    def _measure(self, work: Callable[[], T], payer: TimeSlice | None) -> T:
        self._began[threading.get_ident()], began = time.monotonic(), time.thread_time()
        try:
            return work()
        finally:
            del self._began[threading.get_ident()]
            if payer:
                payer.add(time.thread_time() - began)
