"""Computing a changing value once for all who follow it."""

import asyncio
from collections.abc import AsyncGenerator, Callable, Hashable
from contextlib import aclosing
from typing import Any, Generic, TypeVar

T = TypeVar("T")


class _Feed(Generic[T]):
    """One running source, and the latest value that it gave."""

    latest: T

    def __init__(self, source: AsyncGenerator[T, None]) -> None:
        self.followers = 0
        self.changes = 0
        self.changed = asyncio.Event()
        self.task = asyncio.create_task(self._pump(source))

    async def _pump(self, source: AsyncGenerator[T, None]) -> None:
        try:
            async with aclosing(source):
                async for value in source:
                    if not self.changes or value != self.latest:
                        self.latest = value
                        self.changes += 1
                        self.changed.set()
                        self.changed.clear()
        finally:
            self.changed.set()


class Feeds:
    """Runs one source for each key, and shares its values among the key's followers."""

    def __init__(self) -> None:
        self._feeds: dict[Hashable, _Feed[Any]] = {}

    def __len__(self) -> int:
        return len(self._feeds)

    async def follow(
        self, key: Hashable, source: Callable[[], AsyncGenerator[T, None]]
    ) -> AsyncGenerator[T, None]:
        """The newest value, then each that differs. `source` runs while the key has followers."""
        feed = self._feeds.get(key)
        if feed is None or feed.task.done():
            feed = self._feeds[key] = _Feed(source())
        feed.followers += 1
        seen = 0
        try:
            while not feed.task.done():
                if seen == feed.changes:
                    await feed.changed.wait()
                else:
                    seen = feed.changes
                    yield feed.latest
            feed.task.result()
        finally:
            feed.followers -= 1
            if not feed.followers:
                feed.task.cancel()
                if self._feeds.get(key) is feed:
                    del self._feeds[key]
