"""Worker processes for the bots' engine, which would otherwise hold the server's GIL."""

import asyncio
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from typing import Final, TypeVar

T = TypeVar("T")

# One core is left to the server itself.
MAX_PROCESSES: Final = min(4, max(1, (os.cpu_count() or 1) - 1))


class WorkerPool:
    """Runs functions in other processes, which it starts only as the work needs them."""

    def __init__(self) -> None:
        self._pool: ProcessPoolExecutor | None = None

    async def run(self, work: Callable[[], T]) -> T:
        """The result of `work`, which must be picklable. It is retried once if its process dies."""
        try:
            return await self._attempt(work)
        except BrokenExecutor:
            return await self._attempt(work)

    async def close(self) -> None:
        if self._pool:
            await asyncio.to_thread(self._pool.shutdown, cancel_futures=True)

    async def _attempt(self, work: Callable[[], T]) -> T:
        # A forked process would inherit the sockets, and locks held by the server's threads.
        pool = self._pool = self._pool or ProcessPoolExecutor(
            MAX_PROCESSES, multiprocessing.get_context("spawn"), initializer=_bind_to_parent
        )
        try:
            return await asyncio.wrap_future(pool.submit(work))
        except BrokenExecutor:
            if self._pool is pool:
                self._pool = None
            raise


def _bind_to_parent() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches the whole process group
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    """Ends this process when its parent ends.

    It waits on a pipe that the system closes however the parent ends.
    """
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(0)
