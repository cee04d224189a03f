"""Following the matches that a player is in, joins, arranges, or is offered."""

import asyncio
from collections import defaultdict
from collections.abc import AsyncGenerator, Collection
from functools import partial
from typing import Final

from cachetools import FIFOCache

from domain.match.events import MatchCreated, PlayerJoined, TableArranged
from domain.match.ids import MatchId, PlayerId
from domain.match.state import MatchStatus
from infra.cluster.publisher import Wakeups
from infra.concurrency.loops import repeat
from infra.event_log import LoggedEntry
from infra.event_log.follower import read_tail
from infra.matches.match_cache import MatchCache
from infra.matches.rematches import original_of
from infra.store import Store
from projections.active_matches import ActiveMatches
from projections.projector import Projector

BATCH: Final = 500
REMEMBERED: Final = 1000
DEBOUNCE_SECONDS: Final = 0.05
IDLE_SECONDS: Final = 5.0

_TYPES: Final = (MatchCreated, TableArranged, PlayerJoined)


class PlayerMatches:
    """Follows the log once for the whole process, and tells each follower of its matches."""

    def __init__(self, store: Store, matches: MatchCache, projector: Projector) -> None:
        self._store = store
        self._matches = matches
        self._projector = projector
        self._position = 0
        self._followers: defaultdict[PlayerId, set[asyncio.Queue[LoggedEntry]]] = defaultdict(set)

    async def follow(self, players: Collection[PlayerId]) -> AsyncGenerator[MatchId, None]:
        """The players' active matches and invitations, then each that comes to be theirs.

        A match comes once, unless `REMEMBERED` others have come since.
        """
        news: asyncio.Queue[LoggedEntry] = asyncio.Queue()
        yielded: FIFOCache[MatchId, None] = FIFOCache(REMEMBERED)
        for player in players:
            self._followers[player].add(news)
        try:
            # The reader of the log lags, and may yet tell of matches that are already over.
            start = await self._store.database.in_reader(self._store.log.head)
            active = await self._projector.up_to_date(ActiveMatches)
            for player in players:
                seated = reversed(await active.matches_of(player))
                for match_id in (*seated, *await active.invitations.tables_of(player)):
                    if match_id not in yielded:
                        yielded[match_id] = None
                        yield match_id
            while True:
                position, match_id, _ = logged = await news.get()
                if match_id not in yielded and (position > start or await self._is_offered(logged)):
                    yielded[match_id] = None
                    yield match_id
        finally:
            for player in players:
                self._followers[player].discard(news)
                if not self._followers[player]:
                    del self._followers[player]

    async def run(self, wakeups: Wakeups, position: int) -> None:
        """Tells the followers of all that is above this position in the log, for ever."""
        self._position = position
        with wakeups.signal(_TYPES) as news:
            await repeat(
                "following players' matches", self._catch_up, every=IDLE_SECONDS, woken_by=news
            )

    async def _is_offered(self, logged: LoggedEntry) -> bool:
        """Whether the entry opened a rematch that still waits for its players."""
        if not isinstance(logged.entry.event, MatchCreated):
            return False
        found = await self._matches.readable([logged.match_id])
        return any(rematch.status is MatchStatus.OPEN for rematch in found)

    async def _catch_up(self) -> None:
        database, log = self._store
        head = await database.in_reader(log.head)
        while self._position < head:
            read = partial(
                read_tail, log, _TYPES, _as_it_is, after=self._position, up_to=head, limit=BATCH
            )
            items, reached, obstacle = await database.in_reader(read)
            for _, logged in items:
                for player in await self._concerned(logged):
                    for follower in self._followers.get(player, ()):
                        follower.put_nowait(logged)
            # Nothing is saved here, so what only a newer release can read is passed over.
            self._position = reached + 1 if obstacle else reached
        await asyncio.sleep(DEBOUNCE_SECONDS)

    async def _concerned(self, logged: LoggedEntry) -> Collection[PlayerId]:
        match logged.entry.event:
            case PlayerJoined(player=player):
                return [player]
            case TableArranged(organizer, players, tournament=None):
                return {organizer, *players}
            case MatchCreated(rematch_of=str()):
                rematch = await self._matches.readable([logged.match_id])
                earlier = await original_of(self._matches, rematch[0]) if rematch else None
                return earlier.players if earlier else ()
            case _:
                return ()


def _as_it_is(logged: LoggedEntry) -> LoggedEntry:
    return logged
