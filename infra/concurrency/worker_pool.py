"""Worker processes for work that would otherwise hold the server's GIL."""

import asyncio
import gc
import multiprocessing
import os
import signal
import threading
import time
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from typing import Final, TypeVar

T = TypeVar("T")

# One core is left to the server itself. Two are the least, so that no client can take them all.
MAX_PROCESSES: Final = min(4, max(2, (os.cpu_count() or 1) - 1))
NICENESS: Final = 10


class WorkerPool:
    """Runs functions in other processes, which it starts only as the work needs them."""

    def __init__(self, *, gives_way: bool) -> None:
        """With `gives_way`, the processes get a core only when nothing else wants it."""
        self._gives_way = gives_way
        self._pool: ProcessPoolExecutor | None = None

    async def run(self, work: Callable[[], T]) -> tuple[T, float]:
        """The result of `work`, and its CPU seconds. It is retried once if its process dies."""
        try:
            return await self._attempt(work)
        except BrokenExecutor:
            return await self._attempt(work)

    async def close(self) -> None:
        if self._pool:
            await asyncio.to_thread(self._pool.shutdown, cancel_futures=True)

    async def _attempt(self, work: Callable[[], T]) -> tuple[T, float]:
        # A forked process would inherit the sockets, and locks held by the server's threads.
        pool = self._pool = self._pool or ProcessPoolExecutor(
            MAX_PROCESSES, multiprocessing.get_context("spawn"), _prepare, (self._gives_way,)
        )
        try:
            return await asyncio.wrap_future(pool.submit(_timed, work))
        except BrokenExecutor:
            if self._pool is pool:
                self._pool = None
            raise


def _timed(work: Callable[[], T]) -> tuple[T, float]:
    began = time.process_time()
    return work(), time.process_time() - began


def _prepare(gives_way: bool) -> None:
    if gives_way and hasattr(os, "nice"):
        os.nice(NICENESS)
    gc.set_threshold(10_000)  # the work's imports leave little garbage to look for
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches the whole process group
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    """Ends this process when its parent ends.

    It waits on a pipe that the system closes however the parent ends.
    """
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(0)
