"""Ending another task's block of code with an error."""

import asyncio
from typing import Any, Self


class Interruptible:
    """A block that `interrupt` cancels at its next await. The error then leaves the block."""

    __slots__ = ("_among", "_error", "_timeout")

    def __init__(self, among: "set[Interruptible] | None" = None) -> None:
        """While the block runs, it is in the set `among`."""
        self._among = among
        self._timeout = asyncio.timeout(None)
        self._error: Exception | None = None

    async def __aenter__(self) -> Self:
        await self._timeout.__aenter__()
        if self._among is not None:
            self._among.add(self)
        return self

    async def __aexit__(self, *failure: Any) -> None:
        if self._among is not None:
            self._among.remove(self)
        try:
            await self._timeout.__aexit__(*failure)
        except TimeoutError:
            assert self._error is not None
            raise self._error from None

    def interrupt(self, error: Exception) -> None:
        if self._error is None:
            self._error = error
            self._timeout.reschedule(0)
