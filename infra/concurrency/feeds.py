"""Following a value that changes, at no cost while it does not."""

import asyncio
from collections.abc import AsyncGenerator, Awaitable, Callable, Collection, Coroutine, Hashable
from contextlib import aclosing
from functools import partial
from typing import Any, Final, Generic, TypeAlias, TypeVar

from infra.cluster.publisher import Publisher
from infra.concurrency.clients import keep_to_the_rate, start_shared
from infra.concurrency.loops import repeat, wait_for_flag
from infra.concurrency.single_flight import SingleFlightCache
from infra.concurrency.turns import Turns
from infra.concurrency.waiters import WOKEN_AT_A_TIME, Waiters

K = TypeVar("K", bound=Hashable)
T = TypeVar("T")

# Gets a live view of the keys that are followed, and yields each one whose value may have changed.
# It must begin by yielding them all, once it can miss no change.
Changes: TypeAlias = Callable[[Collection[K]], AsyncGenerator[K, None]]

Probe: TypeAlias = Callable[[], Awaitable[object]]

DEBOUNCE_SECONDS: Final = 0.25  # changes in quick succession are read as one
PROBE_SECONDS: Final = 2
IDLE_SECONDS: Final = 30  # a rebuild, or a new week, changes values without an event

_NOTHING: Final = object()


class _Feed:
    """One key's followers, and how often its value may have changed."""

    __slots__ = ("changes", "followers", "waiters")

    def __init__(self) -> None:
        self.changes = self.followers = 0
        self.waiters = Waiters()


class _Kind(Generic[K]):
    """Feeds of one kind, and the one task that looks out for changes to any of them."""

    def __init__(self, name: str, changes: Changes[K], values: SingleFlightCache) -> None:
        self.feeds: dict[K, _Feed] = {}
        self._values = values
        self.task = start_shared(
            repeat(f"following {name}", partial(self._watch, changes), every=0)
        )

    async def _watch(self, changes: Changes[K]) -> None:
        woken = 0
        async with aclosing(changes(self.feeds.keys())) as keys:
            async for key in keys:
                if feed := self.feeds.get(key):
                    feed.changes += 1
                    self._values.forget(feed)
                    feed.waiters.wake()
                if (woken := woken + 1) % WOKEN_AT_A_TIME == 0:
                    await asyncio.sleep(0)


class Feeds:
    """Reads a key's value once after each change, for all its followers.

    The first follower to ask is charged for the read.
    """

    def __init__(self) -> None:
        self._kinds: dict[str, _Kind[Any]] = {}
        self._values = SingleFlightCache(Turns(2), {})

    def __len__(self) -> int:
        return sum(len(kind.feeds) for kind in self._kinds.values())

    def forget(self) -> None:
        """Lets later followers start afresh."""
        self._kinds = {}

    async def follow(
        self, name: str, changes: Changes[K], key: K, read: Callable[[], Coroutine[Any, Any, T]]
    ) -> AsyncGenerator[T, None]:
        """What `read` gives now, then each value that differs. One `name` has one `changes`."""
        kind = self._kinds[name] = self._kinds.get(name) or _Kind(name, changes, self._values)
        feed = kind.feeds[key] = kind.feeds.get(key) or _Feed()
        feed.followers += 1
        try:
            last: object = _NOTHING
            while True:
                if feed not in self._values:
                    await keep_to_the_rate()
                seen = feed.changes
                if (value := await self._values.get(feed, read)) != last:
                    yield (last := value)
                if feed.changes == seen:
                    await feed.waiters.wait()
        finally:
            feed.followers -= 1
            if not feed.followers:
                del kind.feeds[key]
                self._values.forget(feed)
            if not kind.feeds:
                kind.task.cancel()
                if self._kinds.get(name) is kind:
                    del self._kinds[name]


async def ticks(
    publisher: Publisher, keys: Collection[Hashable], probe: Probe | None = None
) -> AsyncGenerator[None, None]:
    """Yields now, after each message with one of these keys, and once in a long while.

    It also yields when the `probe`, which it calls every few seconds, gives another value.
    """
    with publisher.signal(keys) as news:
        while True:
            news.clear()
            seen = await probe() if probe else None
            yield
            await asyncio.sleep(DEBOUNCE_SECONDS)
            for _ in range(IDLE_SECONDS // PROBE_SECONDS):
                await wait_for_flag(news, within=PROBE_SECONDS)
                if news.is_set() or (probe and await probe() != seen):
                    break


async def all_at_each_tick(
    publisher: Publisher,
    keys: Collection[Hashable],
    followed: Collection[K],
    probe: Probe | None = None,
) -> AsyncGenerator[K, None]:
    """The `Changes` of feeds that may all have changed at each of the `ticks`."""
    async with aclosing(ticks(publisher, keys, probe)) as each_tick:
        async for _ in each_tick:
            for key in list(followed):
                yield key
