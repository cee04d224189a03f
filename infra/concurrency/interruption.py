"""Ending another task's block of code with an error."""

import asyncio
from collections.abc import AsyncIterator, Hashable
from contextlib import asynccontextmanager
from typing import Any, Self

from infra.cluster.publisher import Publisher


class Interruptible:
    """A block that `interrupt` cancels at its next await. The error then leaves the block."""

    __slots__ = ("_error", "_timeout")

    def __init__(self) -> None:
        self._timeout = asyncio.timeout(None)
        self._error: Exception | None = None

    async def __aenter__(self) -> Self:
        await self._timeout.__aenter__()
        return self

    async def __aexit__(self, *failure: Any) -> None:
        try:
            await self._timeout.__aexit__(*failure)
        except TimeoutError:
            assert self._error is not None
            raise self._error from None

    @asynccontextmanager
    async def at(
        self, publisher: Publisher, key: Hashable, error: type[Exception]
    ) -> AsyncIterator[None]:
        """Enters the block, and interrupts it at any message with this key."""
        async with self:
            with publisher.subscription([key], lambda: self.interrupt(error())):
                yield

    def interrupt(self, error: Exception) -> None:
        if self._error is None:
            self._error = error
            self._timeout.reschedule(0)
