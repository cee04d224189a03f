"""The matches that this process keeps in memory. They hold committed state only."""

from collections.abc import Collection, Iterable
from functools import partial
from typing import Final
from weakref import WeakValueDictionary

from cachetools import LRUCache

from domain.match.ids import MatchId
from domain.match.state import Match
from infra.cluster.publisher import Growth, Publisher, Topic
from infra.errors import DamagedMatch, LogRewound
from infra.event_log import Head
from infra.event_log.losses import Losses
from infra.matches.match_stream import MatchStream, OnFollow, Source
from infra.store import Store
from infra.telemetry import metrics

LIVE_MATCHES_KEPT: Final = 2000

_TAKEN: Final = metrics.RELAYED_EVENTS.labels("taken")
_UNFIT: Final = metrics.RELAYED_EVENTS.labels("unfit")


class MatchCache:
    """Holds one `MatchStream` for each match in use, and tells it of new events."""

    def __init__(self, store: Store, publisher: Publisher, losses: Losses) -> None:
        self._store = store
        self._losses = losses
        self.on_follow: OnFollow = partial(publisher.publish, Topic.MATCH_FOLLOWED)
        self._empty()
        publisher.subscribe(Topic.LOG_GREW, self._on_growth)
        publisher.subscribe(Topic.COMMITS_LOST, self._empty)

    def __getitem__(self, match_id: MatchId) -> MatchStream:
        """The match's stream as it is, which may be behind the log, or empty."""
        stream = self._in_memory.get(match_id)
        if stream is None:
            stream = self._in_memory[match_id] = MatchStream(match_id, self._source)
        return stream

    def __contains__(self, match_id: MatchId) -> bool:
        return match_id in self._in_memory

    def keep(self, stream: MatchStream) -> None:
        """Caches a live match's stream, and drops an ended one's."""
        if stream.match and not stream.match.has_ended:
            self._recently_used[stream.id] = stream
        else:
            self._recently_used.pop(stream.id, None)

    async def open(self, match_id: MatchId) -> MatchStream:
        """The match's stream, caught up with everything that any replica has acknowledged.

        Raises `DamagedMatch`.
        """
        stream = self[match_id]
        stream.check_usable()
        if not (stream.match and stream.match.has_ended):
            try:
                await stream.catch_up()
            except LogRewound:
                return await self.open(match_id)
        self.keep(stream)
        return stream

    def ended(self, match: Match) -> MatchStream:
        """A stream for following an ended match. It replays nothing, and takes no command."""
        stream = self._ended.get(match.id)
        if stream is None:
            stream = self._ended[match.id] = MatchStream(match.id, self._source, match)
        return stream

    async def current(self, match_id: MatchId) -> Match | None:
        """The match's up-to-date state, or None if there is no such match."""
        return (await self.open(match_id)).match

    async def load(self, match_ids: Collection[MatchId]) -> dict[MatchId, Match | DamagedMatch]:
        """For each of those matches that exist, its up-to-date state or why it cannot be read."""
        streams = [self[match_id] for match_id in match_ids]
        try:
            errors = await self._source.read_into(streams) if streams else {}
        except LogRewound:
            return await self.load(match_ids)
        for stream in streams:
            self.keep(stream)
        return {stream.id: stream.match for stream in streams if stream.match} | errors

    async def readable(self, match_ids: Collection[MatchId]) -> list[Match]:
        """The up-to-date states, in the order given, of those matches that can be read."""
        found = await self.load(match_ids)
        return [match for id in match_ids if isinstance(match := found.get(id), Match)]

    def awaited(self) -> list[MatchId]:
        return [stream.id for stream in self._in_memory.values() if stream.is_awaited]

    def known_version(self, match_id: MatchId) -> int:
        """A version that the log is known to have reached, without asking it."""
        stream = self._in_memory.get(match_id)
        return stream.version if stream else 0

    def wake(self, match_ids: Iterable[MatchId]) -> None:
        for match_id in match_ids:
            if stream := self._in_memory.get(match_id):
                stream.wake()

    def unconfirmed_heads(self) -> list[Head]:
        """The heads that streams have reached since they were last passed to `confirm`."""
        return list(self._source.unconfirmed.values())

    def confirm(self, heads: Iterable[Head]) -> None:
        unconfirmed = self._source.unconfirmed
        for head in heads:
            if unconfirmed.get(head.match_id) == head:
                del unconfirmed[head.match_id]

    def _empty(self) -> None:
        self._source = Source(self._store, self._losses, self.on_follow)
        # A stream lives for as long as a subscriber holds it, or it is live and recently used.
        self._in_memory: WeakValueDictionary[MatchId, MatchStream] = WeakValueDictionary()
        self._ended: WeakValueDictionary[MatchId, MatchStream] = WeakValueDictionary()
        self._recently_used: LRUCache[MatchId, MatchStream] = LRUCache(LIVE_MATCHES_KEPT)

    def _on_growth(self, growth: Growth) -> None:
        for match_id, version in growth.versions.items():
            stream = self._in_memory.get(match_id)
            if stream is None or stream.version >= version:
                continue
            if rows := growth.rows.get(match_id):
                (_TAKEN if stream.take_rows(rows) else _UNFIT).inc(len(rows))
            stream.note_log_version(version)
