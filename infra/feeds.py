"""Computing a changing value once for all who follow it."""

import asyncio
from collections.abc import AsyncGenerator, Callable, Hashable
from contextlib import aclosing
from typing import Any, Generic, TypeVar

T = TypeVar("T")


class _Feed(Generic[T]):
    def __init__(self, source: AsyncGenerator[T, None]) -> None:
        self.followers = 0
        self.latest: T | None = None
        self.changed = asyncio.Event()
        self.task = asyncio.create_task(self._pump(source))

    async def _pump(self, source: AsyncGenerator[T, None]) -> None:
        try:
            async with aclosing(source):
                async for value in source:
                    if value != self.latest:
                        self.latest = value
                        self.changed.set()
                        self.changed.clear()
        finally:
            self.changed.set()


class Feeds:
    def __init__(self) -> None:
        self._feeds: dict[Hashable, _Feed[Any]] = {}

    async def follow(
        self, key: Hashable, source: Callable[[], AsyncGenerator[T, None]]
    ) -> AsyncGenerator[T, None]:
        """The newest value, then each that differs. `source` runs while the key has followers."""
        feed = self._feeds.get(key)
        if feed is None or feed.task.done():
            feed = self._feeds[key] = _Feed(source())
        feed.followers += 1
        seen = None
        try:
            while not feed.task.done():
                if feed.latest is None or feed.latest is seen:
                    await feed.changed.wait()
                else:
                    seen = feed.latest
                    yield seen
            feed.task.result()
        finally:
            feed.followers -= 1
            if not feed.followers:
                feed.task.cancel()
                if self._feeds.get(key) is feed:
                    del self._feeds[key]
