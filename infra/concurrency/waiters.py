"""Waking the many followers of one match or feed, a few at a time.

`Publisher` calls all subscribers of a key at once, which for thousands would hold up the loop.
"""

import asyncio
from collections.abc import Callable, Iterator
from itertools import islice
from typing import Final

WOKEN_AT_A_TIME: Final = 100
FEW: Final = 8


class Waiters:
    """Tasks that wait for the next change. Those that have waited longest are woken first."""

    __slots__ = ("_waiting",)

    def __init__(self) -> None:
        self._waiting: dict[asyncio.Future[None], Callable[[], bool] | None] = {}

    def __len__(self) -> int:
        return len(self._waiting)

    async def wait(self, stand_in: Callable[[], bool] | None = None) -> None:
        """Waits for a change that the callback `stand_in` does not handle itself."""
        change = asyncio.get_running_loop().create_future()
        self._waiting[change] = stand_in
        try:
            await change
        finally:
            self._waiting.pop(change, None)

    def wake(self) -> None:
        if waiting := self._waiting:
            self._waiting = {}
            _wake_some(iter(waiting))

    def wake_or_stand_in(self) -> None:
        """Like `wake`, but if only a few tasks wait, their callbacks are tried first."""
        if len(self._waiting) > FEW:
            self.wake()
            return
        for change, stand_in in self._waiting.items():
            if not (change.done() or (stand_in and stand_in())):
                change.set_result(None)


def _wake_some(waiting: Iterator[asyncio.Future[None]]) -> None:
    some = list(islice(waiting, WOKEN_AT_A_TIME))
    for change in some:
        if not change.done():
            change.set_result(None)
    if len(some) == WOKEN_AT_A_TIME:
        asyncio.get_running_loop().call_soon(_wake_some, waiting)
