"""Waking the many followers of one match or feed, a few at a time.

`Publisher` calls all subscribers of a key at once, which for thousands would hold up the loop.
"""

import asyncio
from collections.abc import Iterator
from itertools import islice
from typing import Final

WOKEN_AT_A_TIME: Final = 100


class Waiters:
    """Tasks that wait for the next change. Those that have waited longest are woken first."""

    __slots__ = ("_waiting",)

    def __init__(self) -> None:
        self._waiting: dict[asyncio.Future[None], None] = {}  # as an ordered set

    def __len__(self) -> int:
        return len(self._waiting)

    async def wait(self) -> None:
        change = asyncio.get_running_loop().create_future()
        self._waiting[change] = None
        try:
            await change
        finally:
            self._waiting.pop(change, None)

    def wake(self) -> None:
        if waiting := self._waiting:
            self._waiting = {}
            _wake_some(iter(waiting))


def _wake_some(waiting: Iterator[asyncio.Future[None]]) -> None:
    some = list(islice(waiting, WOKEN_AT_A_TIME))
    for change in some:
        if not change.done():
            change.set_result(None)
    if len(some) == WOKEN_AT_A_TIME:
        asyncio.get_running_loop().call_soon(_wake_some, waiting)
