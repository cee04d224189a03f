"""Telling whoever waits, within this process, that something has happened.

A message is only a hint to look. It may come twice, and a poll makes up for any that is lost.
`Relay` carries messages between processes.
"""

import asyncio
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from enum import Enum, auto
from typing import Any, NamedTuple, Self

from domain.match.event_types import TYPE_NAMES
from domain.match.ids import MatchId
from infra.event_log import EventRow


class Topic(Enum):
    """Keys to subscribe to. Others are events' classes, hints' names, and a module's own."""

    LOG_GREW = auto()  # with a `Growth`
    COMMITTED_HERE = auto()  # with a `Growth`
    HINTED_HERE = auto()  # with the hint's name
    MATCH_FOLLOWED = auto()  # with the match's id
    COMMITS_LOST = auto()
    WORKERS_CHANGED = auto()


class Growth(NamedTuple):
    """New events: the version that each match has reached, and the events' stored types.

    Any `rows` are ones that a process is known to have committed.
    """

    versions: Mapping[MatchId, int]
    types: set[str]
    rows: Mapping[MatchId, Sequence[EventRow]] = {}

    @classmethod
    def of(cls, rows: Iterable[EventRow]) -> Self:
        by_match: dict[MatchId, list[EventRow]] = {}
        for row in rows:
            by_match.setdefault(row.match_id, []).append(row)
        versions = {match_id: some[-1].version for match_id, some in by_match.items()}
        return cls(versions, {row.type for some in by_match.values() for row in some}, by_match)


class Publisher:
    """Calls the subscribers of a key, at once and in the order of subscribing."""

    def __init__(self) -> None:
        self._subscribers: dict[Hashable, dict[Callable[..., object], None]] = {}

    def subscribe(self, key: Hashable, callback: Callable[..., object]) -> None:
        """Subscribes for the life of the process."""
        self._subscribers.setdefault(key, {})[callback] = None

    @contextmanager
    def subscription(
        self, keys: Iterable[Hashable], callback: Callable[..., object]
    ) -> Iterator[None]:
        """Subscribes during the block."""
        names = {TYPE_NAMES.get(key, key) if isinstance(key, type) else key for key in keys}
        for name in names:
            self.subscribe(name, callback)
        try:
            yield
        finally:
            for name in names:
                del self._subscribers[name][callback]
                if not self._subscribers[name]:
                    del self._subscribers[name]

    @contextmanager
    def signal(self, keys: Iterable[Hashable]) -> Iterator[asyncio.Event]:
        """A flag that is set by each message with one of these keys."""
        flag = asyncio.Event()
        with self.subscription(keys, lambda *_: flag.set()):
            yield flag

    def publish(self, key: Hashable, *message: Any) -> None:
        for callback in self._subscribers.get(key, ()):
            callback(*message)

    def publish_growth(self, growth: Growth) -> None:
        self.publish(Topic.LOG_GREW, growth)
        for name in growth.types:
            self.publish(name)

    def publish_commit(self, rows: Sequence[EventRow]) -> None:
        """Tells all processes that this one has committed these rows."""
        self.publish_growth(growth := Growth.of(rows))
        self.publish(Topic.COMMITTED_HERE, growth)

    def hint(self, name: str) -> None:
        """Tells all processes of a commit outside the log. Its readers need a poll of their own."""
        self.publish(name)
        self.publish(Topic.HINTED_HERE, name)
