"""One match as this process knows it: its committed state, and who waits for more."""

import asyncio
from collections import deque
from collections.abc import AsyncIterator, Callable, Sequence
from functools import partial
from itertools import islice, takewhile
from typing import Final, TypeAlias

from cachetools import LRUCache

from domain.game.supposing import MAX_MOVES
from domain.match.entry import Entry
from domain.match.ids import MatchId, PlayerId
from domain.match.state import Match
from infra.concurrency.clients import CLIENT
from infra.concurrency.single_flight import SharedCall, SingleFlightCache
from infra.concurrency.turns import Turns
from infra.concurrency.waiters import Waiters
from infra.errors import DamagedMatch, LogRewound
from infra.event_log import EventRow, Head
from infra.event_log.losses import Losses
from infra.matches.match_reader import HeadIsGone, Reading, follow_on, read_news
from infra.matches.request_index import RequestIndex
from infra.store import Store

RECENT_ENTRIES: Final = 16
MOST_ENTRIES_OF_A_REQUEST: Final = 5 * MAX_MOVES
PAGE: Final = 100
PAGES_KEPT: Final = 50

OnFollow: TypeAlias = Callable[[MatchId], None]


class Source:
    """The log as streams read it, from one loss of events to the next."""

    def __init__(self, store: Store, losses: Losses, on_follow: OnFollow) -> None:
        self.store = store
        self.on_follow = on_follow
        self.unconfirmed: dict[MatchId, Head] = {}  # for the `LogPoll` to check
        self.pages = SingleFlightCache(Turns(2), LRUCache(PAGES_KEPT))
        self._losses = losses
        self._losses_before = losses.count

    def check_current(self) -> None:
        """Raises `LogRewound` if there has been a loss since this source was made."""
        if self._losses.count != self._losses_before:
            raise LogRewound

    async def read_into(
        self, streams: Sequence["MatchStream"], *, is_urgent: bool = False
    ) -> dict[MatchId, DamagedMatch]:
        """Gives the streams what the log has for them, and returns the errors of any that fail."""

        def read() -> dict[MatchId, Reading | DamagedMatch]:
            # The states are looked at only now, since another reader may have had its turn first.
            return read_news(self.store.log, {each.id: each.match for each in streams})

        try:
            news = await self.store.database.in_reader(read, is_urgent=is_urgent)
        except HeadIsGone as gone:
            await self._losses.declare(str(gone), self._losses_before)
            raise LogRewound from None
        self.check_current()
        errors = {}
        for stream in streams:
            if isinstance(reading := news[stream.id], DamagedMatch):
                errors[stream.id] = reading
            elif reading.match:
                stream.accept(reading.entries, reading.match)
        return errors


class MatchStream:
    """One match's cached state and latest entries, which subscribers can follow.

    Whatever reads the log here can raise `DamagedMatch` or `LogRewound`.
    """

    def __init__(self, match_id: MatchId, source: Source, ended: Match | None = None) -> None:
        self.id = match_id
        self.match = ended
        self.version = ended.version if ended else 0
        self.commands = 0  # that hold the lock, or wait for it
        self.seed: bytes | None = None
        self.command_lock = asyncio.Lock()  # spares conflicts; the log's version check is the guard
        self.requests = RequestIndex()
        self._source = source
        self._recent: deque[Entry] = deque(maxlen=RECENT_ENTRIES)
        self._hinted_version = 0
        self._reads: SharedCall[None, None] = SharedCall()
        self._waiters = Waiters()

    @property
    def is_behind(self) -> bool:
        """Whether a message has named a version that this stream lacks."""
        return self._hinted_version > self.version

    @property
    def is_awaited(self) -> bool:
        return len(self._waiters) > 0

    def check_usable(self) -> None:
        """Raises `DamagedMatch` or `LogRewound` if the cached state is not to be trusted."""
        self._source.check_current()
        self._source.store.log.set_aside.check(self.id)

    def accept(self, entries: Sequence[Entry], after_them: Match) -> None:
        """Takes committed entries and the state after them, but skips what it has already."""
        if after_them.version <= self.version:
            return
        entries = entries[self.version - after_them.version :]
        self.match, self.version = after_them, after_them.version
        self._source.unconfirmed[self.id] = Head.of(after_them)
        self._recent.extend(entries)
        for entry in entries:
            self.requests.add(entry)
        self._waiters.wake()

    def take_rows(self, rows: Sequence[EventRow]) -> bool:
        """Takes what another process has committed. False if it does not fit, for any reason."""
        if self.match is None:
            return False
        try:
            entries, match = follow_on(self.match, [r for r in rows if r.version > self.version])
        except Exception:
            return False
        assert match is not None
        self.accept(entries, match)
        return True

    def note_log_version(self, version: int) -> None:
        """Takes a hint that the log has reached this version, and wakes the followers."""
        if version > self.version:
            self._hinted_version = max(self._hinted_version, version)
            self.wake()

    def wake(self) -> None:
        """Makes the followers look again."""
        self._waiters.wake()

    async def catch_up(self) -> None:
        """Loads all events committed before this call. Concurrent callers share one read."""
        if self.match is None:
            await self._read_the_rest()  # a whole match is a lot, so it takes the caller's turn
        else:
            await self._reads.join(lambda _: self._read_the_rest(), None, CLIENT.get())

    async def caused_by(self, actor: PlayerId | None, request_id: str) -> list[Entry]:
        """The entries that this request caused, or none if the match has not had it."""

        def is_its(entry: Entry) -> bool:
            return (entry.actor, entry.request_id) == (actor, request_id)

        for version in self.requests.candidates(actor, request_id):
            entries = await self.entries(version - 1, MOST_ENTRIES_OF_A_REQUEST)
            if caused := list(takewhile(is_its, entries)):
                return caused
        return []

    async def entries(self, after: int, limit: int) -> Sequence[Entry]:
        """Up to `limit` entries above the version `after`, from memory or else from the log."""
        if recent := self._recent_above(after):
            return recent[:limit]
        database, log = self._source.store
        entries = await database.in_reader(partial(log.read, self.id, after, limit))
        if not entries and limit and after < self.version:
            await self.catch_up()  # finds out why they are gone
        return entries

    async def entry(self, version: int, last: int) -> Entry:
        """One entry of a match that has reached `last`, from a page that all readers share."""
        if 0 <= self.version - version < len(self._recent):
            return self._recent[version - self.version - 1]
        self.check_usable()
        after = (version - 1) // PAGE * PAGE
        size = min(PAGE, last - after)
        page = await self._source.pages.get(
            (self.id, after, size), partial(self._page, after, size)
        )
        return page[version - after - 1]

    async def follow(self, after: int) -> AsyncIterator[Entry]:
        """Every entry above a version, to the match's end. A slow reader holds only the one."""
        while after < self.version or await self._wait_for_news():
            if after < self.version:
                after += 1
                yield await self.entry(after, self.version)

    async def watch(self) -> AsyncIterator[Match]:
        """The newest state after each change, to the match's end."""
        seen = 0
        while seen < self.version or await self._wait_for_news():
            if seen < self.version and self.match:
                seen = self.version
                yield self.match

    def _recent_above(self, version: int) -> list[Entry]:
        """The entries above a version if memory holds them all, or else none."""
        skipped = version - (self.version - len(self._recent))
        return list(islice(self._recent, skipped, None)) if skipped >= 0 else []

    async def _page(self, after: int, size: int) -> Sequence[Entry]:
        page = await self.entries(after, size)
        if len(page) < size:
            database, log = self._source.store
            await database.in_reader(partial(log.examine, self.id))
            raise LogRewound  # the match is sound, but shorter than it was
        return page

    async def _wait_for_news(self) -> bool:
        """Waits until the match may have gone on. False if it never will."""
        self.check_usable()
        if self.match and self.match.has_ended:
            return False
        self._source.on_follow(self.id)
        if self.is_behind:
            await self.catch_up()
        else:
            await self._waiters.wait()
        return True

    async def _read_the_rest(self) -> None:
        hinted = self._hinted_version
        if errors := await self._source.read_into([self], is_urgent=self.match is not None):
            raise errors[self.id]
        if self._hinted_version == hinted:
            self._hinted_version = 0  # the log has the last word, so a false hint is forgotten
