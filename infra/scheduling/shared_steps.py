"""Catching up once, for all who ask."""

import asyncio
import time
from collections.abc import Awaitable, Callable

from infra.scheduling.bills import start_shared


class SharedSteps:
    """Runs one step at a time. All who wait share it, and it goes on if they give up."""

    def __init__(self) -> None:
        self._running: asyncio.Task[None] | None = None
        self._finished_as_of = float("-inf")

    async def finish(self, step: Callable[[], Awaitable[bool | None]]) -> None:
        """Returns once a step that began after this call has said that nothing more is to do."""
        asked = time.monotonic()
        while self._finished_as_of <= asked:
            if self._running is None or self._running.done():
                self._running = start_shared(self._run(step))
            await asyncio.shield(self._running)

    async def _run(self, step: Callable[[], Awaitable[bool | None]]) -> None:
        began = time.monotonic()
        if not await step():
            self._finished_as_of = began
