"""Queueing clients fairly for a scarce resource, such as threads or worker processes."""

import asyncio
from collections.abc import Callable
from contextlib import ExitStack
from typing import TypeVar
from weakref import WeakValueDictionary

from infra.concurrency.clients import current_slice

T = TypeVar("T")


class _Line(asyncio.Semaphore):
    """One client's slots, and how many of its jobs have yet to start."""

    waiting = 0


class Turns:
    """Runs a few jobs at a time. Each client has only a few in the common queue."""

    def __init__(self, slots: int, *, per_client: int = 1) -> None:
        self._slots = slots
        self._per_client = per_client
        self._common = asyncio.Semaphore(slots)
        self._lines: WeakValueDictionary[str | None, _Line] = WeakValueDictionary()

    def waiting(self, client: str | None) -> int:
        return line.waiting if (line := self._lines.get(client)) else 0

    async def run(self, client: str | None, start: Callable[[], asyncio.Future[T]]) -> T:
        """Calls `start` in the client's turn, which lasts until that job is done.

        If the caller is cancelled before then, the job is dropped. Work that is no client's has
        None as its client, and may use every slot.
        """
        line = self._lines.setdefault(client, _Line(self._per_client if client else self._slots))
        with ExitStack() as held:
            line.waiting += 1
            try:
                await line.acquire()
                held.callback(line.release)
                if client and (time_slice := current_slice()):
                    await time_slice.wait_for_share()
                await self._common.acquire()
                held.callback(self._common.release)
            finally:
                line.waiting -= 1
            job, release = start(), held.pop_all().close
        job.add_done_callback(lambda _: release())
        return await asyncio.shield(job)
