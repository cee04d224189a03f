"""The connections that stay open: WebSockets and event streams."""

import asyncio
from collections import Counter
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from typing import Final, TypeAlias

from api.execution.errors import ErrorCode, RequestError
from api.limits.limits import Limits

DRAIN_SECONDS: Final = 8

Dismiss: TypeAlias = Callable[[], Awaitable[None]]


class Sockets:
    """Tracks the open connections, to limit them per address and to close them at shutdown."""

    def __init__(self, limits: Limits) -> None:
        self.is_draining = False
        self._limits = limits
        self._open: set[Dismiss] = set()
        self._per_address: Counter[str] = Counter()

    def __len__(self) -> int:
        return len(self._open)

    def check_running(self) -> None:
        """Raises `RequestError` once the server has begun to drain."""
        if self.is_draining:
            message = "the server is shutting down; try again, with the same requestId"
            raise RequestError(ErrorCode.UNAVAILABLE, message, retry_after=1)

    @contextmanager
    def holding(self, address: str, dismiss: Dismiss) -> Iterator[None]:
        """Counts a connection as open during the block.

        Raises `RequestError` if the address is at its limit, or the server is draining.
        `drain` calls `dismiss`, which must finish what was accepted and then close.
        """
        self.check_running()
        most = self._limits.max_sockets_per_address
        if self._limits.rate_limit and self._per_address[address] >= most:
            message = f"this address has {most} sockets and event streams open, which is the limit"
            raise RequestError(ErrorCode.TOO_MANY_SOCKETS, message, retry_after=5)
        self._open.add(dismiss)
        self._per_address[address] += 1
        try:
            yield
        finally:
            self._open.remove(dismiss)
            self._per_address[address] -= 1
            if not self._per_address[address]:
                del self._per_address[address]

    async def drain(self) -> None:
        """Refuses new work, dismisses every connection, and waits up to `DRAIN_SECONDS`."""
        self.is_draining = True
        if closing := [asyncio.ensure_future(dismiss()) for dismiss in self._open]:
            _, late = await asyncio.wait(closing, timeout=DRAIN_SECONDS)
            for task in late:
                task.cancel()
