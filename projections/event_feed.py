"""The feed of all events of listed matches, each with its match."""

from collections.abc import AsyncGenerator
from contextlib import aclosing
from functools import partial
from typing import Final, NamedTuple, TypeAlias

from cachetools import TTLCache

from domain.match.entry import Entry
from domain.match.events import Event
from domain.match.state import Match
from infra.cluster.publisher import Publisher, Topic
from infra.concurrency.clients import keep_to_the_rate
from infra.concurrency.feeds import Feeds, all_at_each_tick
from infra.concurrency.single_flight import SingleFlightCache
from infra.concurrency.turns import Turns
from infra.matches.feed_reader import FeedReader, Place
from infra.matches.match_cache import MatchCache
from infra.store import Store
from projections.boards import Boards

Types: TypeAlias = frozenset[type[Event]] | None  # None for all

LIVE_PAGE: Final = 500
PAGES_KEPT: Final = 16
SHARE_SECONDS: Final = 2  # which is how old a page's matches can be


class FedEvent(NamedTuple):
    """An event, the place after it, and its match at that event or later."""

    place: Place
    entry: Entry
    match: Match


class FeedPage(NamedTuple):
    events: list[FedEvent]
    end: Place
    has_more: bool


class EventFeed:
    """Followers at one place share one read. A slow one holds only the page that it is in."""

    def __init__(
        self, store: Store, publisher: Publisher, feeds: Feeds, boards: Boards, matches: MatchCache
    ) -> None:
        self._database = store.database
        self._reader = FeedReader(store)
        self._feeds = feeds
        self._changes = partial(all_at_each_tick, publisher, [Topic.LOG_GREW])
        self._states = partial(boards.current, cache=matches)
        self._forget_pages()
        publisher.subscribe(Topic.COMMITS_LOST, self._forget_pages)

    async def head(self) -> Place:
        return await self._database.in_reader(self._reader.head)

    async def page(
        self, after: Place | None, types: Types, limit: int, head: int | None = None
    ) -> FeedPage:
        """Raises `CursorTooOld` or `LogRewound`. Damaged matches are left out."""
        read = partial(self._reader.read, after, types, limit, head)
        entries, end, has_more = await self._database.in_reader(read)
        states = await self._states({logged.match_id for logged in entries})
        events = [
            FedEvent(Place.after(logged), logged.entry, match)
            for logged in entries
            if isinstance(match := states.get(logged.match_id), Match)
        ]
        return FeedPage(events, end, has_more)

    async def follow(self, after: Place | None, types: Types) -> AsyncGenerator[FedEvent, None]:
        """Every event after a place, or else after the archive's horizon, for ever."""
        events, place, _ = await self.page(after, types, LIVE_PAGE)  # unshared, to check the place
        for event in events:
            yield event
        async with aclosing(self._feeds.follow("the log", self._changes, None, self.head)) as heads:
            # All read up to the same heads, and so come to stand at the same places.
            async for head, _ in heads:
                while place.position < head:
                    await keep_to_the_rate()
                    read = partial(self.page, place, types, LIVE_PAGE, head)
                    events, place, _ = await self._pages.get((place, types), read)
                    for event in events:
                        yield event
                events = []  # so that a follower who waits holds no page

    def _forget_pages(self) -> None:
        self._pages = SingleFlightCache(Turns(2), TTLCache(PAGES_KEPT, SHARE_SECONDS))
