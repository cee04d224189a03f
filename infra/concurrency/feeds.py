"""Following a value that changes, at no cost while it does not."""

import asyncio
from collections.abc import AsyncGenerator, Callable, Collection, Coroutine, Hashable
from contextlib import aclosing
from functools import partial
from typing import Any, Final, Generic, TypeAlias, TypeVar

from infra.concurrency.loops import repeat
from infra.concurrency.waiters import WOKEN_AT_A_TIME, Waiters
from infra.scheduling.bills import BILL, Bill, current_client, start_shared
from infra.scheduling.turns import Turns

K = TypeVar("K", bound=Hashable)
T = TypeVar("T")

# Gets a live view of the keys that are followed, and yields each one whose value may have changed.
# It must begin by yielding them all, once it can miss no change.
Changes: TypeAlias = Callable[[Collection[K]], AsyncGenerator[K, None]]

_NOTHING: Final = object()


class _Feed(Generic[T]):
    """One key's followers, and the reading of its value since the last change, if any."""

    __slots__ = ("followers", "read", "reading", "waiters")

    def __init__(self, read: Callable[[], Coroutine[Any, Any, T]]) -> None:
        self.read = read
        self.reading: asyncio.Task[T] | None = None
        self.followers = 0
        self.waiters = Waiters()

    @property
    def usable_reading(self) -> asyncio.Task[T] | None:
        """The reading, unless it has failed."""
        reading = self.reading
        return None if reading and reading.done() and reading.exception() else reading

    def start_reading(self, payer: Bill | None) -> asyncio.Task[T]:
        self.reading = self.usable_reading or start_shared(self.read(), payer)
        return self.reading


class _Topic(Generic[K]):
    """Feeds of one kind, and the one task that looks out for changes to any of them."""

    def __init__(self, name: str, changes: Changes[K]) -> None:
        self.feeds: dict[K, _Feed[Any]] = {}
        self.task = start_shared(
            repeat(f"following {name}", partial(self._watch, changes), every=0)
        )

    async def _watch(self, changes: Changes[K]) -> None:
        woken = 0
        async with aclosing(changes(self.feeds.keys())) as keys:
            async for key in keys:
                if feed := self.feeds.get(key):
                    feed.reading = None
                    feed.waiters.wake()
                if (woken := woken + 1) % WOKEN_AT_A_TIME == 0:
                    await asyncio.sleep(0)


class Feeds:
    """Reads a key's value once after each change, for all its followers.

    That happens in the turn, and at the expense, of whichever follower gets there first.
    """

    def __init__(self) -> None:
        self._topics: dict[str, _Topic[Any]] = {}
        self._turns = Turns(2)

    def __len__(self) -> int:
        return sum(len(topic.feeds) for topic in self._topics.values())

    def forget(self) -> None:
        """Lets later followers start afresh."""
        self._topics = {}

    async def follow(
        self, name: str, changes: Changes[K], key: K, read: Callable[[], Coroutine[Any, Any, T]]
    ) -> AsyncGenerator[T, None]:
        """What `read` gives now, then each value that differs. One `name` has one `changes`."""
        topic = self._topics[name] = self._topics.get(name) or _Topic(name, changes)
        feed = topic.feeds[key] = topic.feeds.get(key) or _Feed(read)
        feed.followers += 1
        try:
            last: object = _NOTHING
            while True:
                reading = await self._reading_of(feed)
                if (value := reading.result()) != last:
                    yield (last := value)
                if feed.reading is reading:
                    await feed.waiters.wait()
        finally:
            feed.followers -= 1
            if not feed.followers:
                del topic.feeds[key]
            if not topic.feeds:
                topic.task.cancel()
                if self._topics.get(name) is topic:
                    del self._topics[name]

    async def _reading_of(self, feed: _Feed[T]) -> asyncio.Task[T]:
        """A finished reading that began after the last change, or raises that reading's error."""
        if reading := feed.usable_reading:
            await asyncio.shield(reading)
            return reading
        if (bill := BILL.get()) and bill.pay:
            await bill.pay()
        began: list[asyncio.Task[T]] = []

        def start() -> asyncio.Task[T]:
            began.append(feed.start_reading(bill))
            return began[0]

        await self._turns.run(current_client(), start)
        return began[0]
