"""Reading a value again when the log has grown, once for everyone who watches it."""

import asyncio
from collections.abc import AsyncGenerator, Awaitable, Callable, Hashable
from contextlib import suppress
from typing import Any, Final, Generic, TypeVar

from domain.game.events import MatchFinished
from infra.wakeups import Wakeups

T = TypeVar("T")

IDLE_SECONDS: Final = 5.0  # a rebuild, or a new week, changes values without a result
PAUSE_SECONDS: Final = 0.2


class Watches:
    def __init__(self) -> None:
        self._watches: dict[Hashable, _Watch[Any]] = {}

    def __len__(self) -> int:
        return len(self._watches)

    async def follow(
        self, key: Hashable, read: Callable[[], Awaitable[T]], wakeups: Wakeups
    ) -> AsyncGenerator[T, None]:
        """What `read` gives now, then whenever a result changes it. A slow reader skips some."""
        if key not in self._watches:
            self._watches[key] = _Watch(read, wakeups)
        watch = self._watches[key]
        changed = asyncio.Event()
        watch.watchers.add(changed)
        if watch.has_value or watch.failure:
            changed.set()
        try:
            while await changed.wait():
                changed.clear()
                if watch.failure:
                    raise watch.failure
                yield watch.value
        finally:
            watch.watchers.remove(changed)
            if not watch.watchers:
                del self._watches[key]
                watch.task.cancel()


class _Watch(Generic[T]):
    value: T

    def __init__(self, read: Callable[[], Awaitable[T]], wakeups: Wakeups) -> None:
        self.has_value = False
        self.failure: Exception | None = None
        self.watchers: set[asyncio.Event] = set()
        self._read = read
        self.task = asyncio.create_task(self._run(wakeups))

    async def _run(self, wakeups: Wakeups) -> None:
        try:
            with wakeups.signal([MatchFinished]) as news:
                while True:
                    news.clear()
                    await self._refresh()
                    await asyncio.sleep(PAUSE_SECONDS)
                    with suppress(TimeoutError):
                        async with asyncio.timeout(IDLE_SECONDS):
                            await news.wait()
        except Exception as error:
            self.failure = error
            self._tell_watchers()

    async def _refresh(self) -> None:
        value = await self._read()
        if not self.has_value or value != self.value:
            self.value, self.has_value = value, True
            self._tell_watchers()

    def _tell_watchers(self) -> None:
        for changed in self.watchers:
            changed.set()
