"""Telling readers of the log that it has grown.

A wake-up is a hint. It may come twice, and a slow poll stands in for any that is lost.
"""

import asyncio
from collections.abc import (
    AsyncGenerator,
    Awaitable,
    Callable,
    Collection,
    Iterator,
    Mapping,
    Sequence,
)
from contextlib import AbstractContextManager, aclosing, contextmanager
from functools import partial
from typing import Final, NamedTuple, TypeAlias, TypeVar

from domain.match.event_types import TYPE_NAMES
from domain.match.events import Event
from domain.match.ids import MatchId
from infra.concurrency.loops import repeat, wait_for_flag
from infra.event_log import EventRow
from infra.store import Store

T = TypeVar("T")

POLL_SECONDS: Final = 0.5
DEBOUNCE_SECONDS: Final = 0.25  # changes in quick succession are read as one
PROBE_SECONDS: Final = 2
IDLE_SECONDS: Final = 30  # a rebuild, or a new week, changes values without an event


class Wakeup(NamedTuple):
    """A hint of new events: the version that each match has reached, and the events' types.

    Any `rows` are ones that a process is known to have committed.
    """

    versions: dict[MatchId, int]
    types: set[str]
    rows: Mapping[MatchId, Sequence[EventRow]] = {}

    @classmethod
    def of(cls, rows: Mapping[MatchId, Sequence[EventRow]]) -> "Wakeup":
        versions = {match_id: some[-1].version for match_id, some in rows.items()}
        return cls(versions, {row.type for some in rows.values() for row in some}, rows)


Listener: TypeAlias = Callable[[Wakeup], None]
Probe: TypeAlias = Callable[[], Awaitable[object]]


class Wakeups:
    """Passes wake-ups to the listeners in this process."""

    def __init__(self) -> None:
        self.listeners: set[Listener] = set()
        self.relays: set[Listener] = set()  # these hear only of this process's commits

    def announce(self, rows: Sequence[EventRow]) -> None:
        """Tells listeners and relays that this process has committed these rows."""
        by_match: dict[MatchId, list[EventRow]] = {}
        for row in rows:
            by_match.setdefault(row.match_id, []).append(row)
        self._spread(Wakeup.of(by_match))

    def hint(self, name: str) -> None:
        """Tells of a commit outside the log. Its readers need a poll of their own."""
        self._spread(Wakeup({}, {name}))

    def _spread(self, wakeup: Wakeup) -> None:
        self.deliver(wakeup)
        for relay in self.relays:
            relay(wakeup)

    def deliver(self, wakeup: Wakeup) -> None:
        """Tells this process's listeners, but not the relays."""
        for listener in self.listeners:
            listener(wakeup)

    def signal(self, types: Collection[type[Event]]) -> AbstractContextManager[asyncio.Event]:
        """A flag that is set whenever an event of one of these types may be new."""
        return self.signal_of([TYPE_NAMES[event_type] for event_type in types])

    @contextmanager
    def signal_of(self, names: Collection[str]) -> Iterator[asyncio.Event]:
        """A flag that is set by each wake-up with one of these names of types or of hints."""
        flag = asyncio.Event()

        def listener(wakeup: Wakeup) -> None:
            if not wakeup.types.isdisjoint(names):
                flag.set()

        self.listeners.add(listener)
        try:
            yield flag
        finally:
            self.listeners.remove(listener)

    async def ticks(
        self, types: Collection[type[Event]], probe: Probe | None = None
    ) -> AsyncGenerator[None, None]:
        """Yields now, whenever an event of these types may be new, and once in a long while.

        It also yields when the `probe`, which it calls every few seconds, gives another value.
        """
        with self.signal(types) as news:
            while True:
                news.clear()
                seen = await probe() if probe else None
                yield
                await asyncio.sleep(DEBOUNCE_SECONDS)
                for _ in range(IDLE_SECONDS // PROBE_SECONDS):
                    await wait_for_flag(news, within=PROBE_SECONDS)
                    if news.is_set() or (probe and await probe() != seen):
                        break

    async def all_keys(
        self, types: Collection[type[Event]], keys: Collection[T], probe: Probe | None = None
    ) -> AsyncGenerator[T, None]:
        """All of the keys at each of the `ticks`. It suits `Feeds`, as the changes of a topic."""
        async with aclosing(self.ticks(types, probe)) as ticks:
            async for _ in ticks:
                for key in list(keys):
                    yield key

    async def poll(self, store: Store, position: int) -> None:
        """Delivers what any process writes above `position`, for ever."""

        async def look() -> None:
            nonlocal position
            changes = await store.database.in_reader(partial(store.log.changes, position))
            position = changes.position
            if changes.versions:
                self.deliver(Wakeup(changes.versions, changes.types))

        await repeat("the poll of the log", look, every=POLL_SECONDS)
