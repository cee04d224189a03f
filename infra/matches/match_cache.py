"""The matches that this process keeps in memory. They hold committed state only."""

from collections.abc import Collection
from functools import partial
from typing import Final
from weakref import WeakValueDictionary

from cachetools import LRUCache

from domain.match.ids import MatchId
from domain.match.state import Match
from infra.live.wakeups import Wakeup, Wakeups
from infra.matches.match_stream import MatchStream
from infra.store import Store

LIVE_MATCHES_KEPT: Final = 2000


class MatchCache:
    """Holds one `MatchStream` for each match in use, and passes wake-ups on to it."""

    def __init__(self, store: Store, wakeups: Wakeups) -> None:
        self._store = store
        # A stream lives for as long as a subscriber holds it, or it is live and recently used.
        self._in_memory: WeakValueDictionary[MatchId, MatchStream] = WeakValueDictionary()
        self._recently_used: LRUCache[MatchId, MatchStream] = LRUCache(LIVE_MATCHES_KEPT)
        wakeups.listeners.add(self._on_wakeup)

    def __getitem__(self, match_id: MatchId) -> MatchStream:
        """The match's stream as it is, which may be behind the log, or empty."""
        stream = self._in_memory.get(match_id)
        if stream is None:
            stream = self._in_memory[match_id] = MatchStream(match_id, self._store)
        return stream

    def __contains__(self, match_id: MatchId) -> bool:
        return match_id in self._in_memory

    def keep(self, stream: MatchStream) -> None:
        """Keeps a live match's stream in memory, and lets go of any other."""
        if stream.match and not stream.match.has_ended:
            self._recently_used[stream.id] = stream
        else:
            self._recently_used.pop(stream.id, None)

    async def open(self, match_id: MatchId) -> MatchStream:
        """The match's stream, caught up with everything that any replica has acknowledged."""
        stream = self[match_id]
        if not (stream.match and stream.match.has_ended):
            await stream.catch_up()
        self.keep(stream)
        return stream

    async def current(self, match_id: MatchId) -> Match | None:
        """The match's up-to-date state, or None if there is no such match."""
        return (await self.open(match_id)).match

    async def current_many(self, match_ids: Collection[MatchId]) -> dict[MatchId, Match]:
        """The up-to-date states of those matches that exist, read in one statement."""
        streams = [self[match_id] for match_id in match_ids]
        if len(streams) > 1:
            read = partial(self._store.log.read_many, {each.id: each.version for each in streams})
            news = await self._store.database.in_reader(read)
            for stream in streams:
                stream.accept(news[stream.id])
                self.keep(stream)
        elif streams:
            await self.open(streams[0].id)
        return {stream.id: stream.match for stream in streams if stream.match}

    def _on_wakeup(self, wakeup: Wakeup) -> None:
        for match_id, version in wakeup.versions.items():
            if stream := self._in_memory.get(match_id):
                stream.note_log_version(version)
