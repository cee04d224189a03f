"""Following the matches that a player is in, joins, arranges, or is offered."""

import asyncio
from collections.abc import AsyncGenerator, Collection, Sequence
from typing import Final, NamedTuple

from cachetools import FIFOCache

from domain.match.events import MatchCreated, PlayerJoined, TableArranged
from domain.match.ids import MatchId, PlayerId
from domain.match.state import MatchStatus
from infra.cluster.publisher import Publisher
from infra.event_log import LoggedEntry
from infra.event_log.losses import Losses
from infra.event_log.reactor import Reactor, SinceStart
from infra.matches.match_cache import MatchCache
from infra.matches.rematches import original_of
from infra.store import Store
from projections.active_matches import ActiveMatches
from projections.projector import Projector

REMEMBERED: Final = 1000

_TYPES: Final = (MatchCreated, TableArranged, PlayerJoined)


class _Player(NamedTuple):
    """The publisher's key for the events that bring a player to a match."""

    id: PlayerId


class PlayerMatches:
    """Follows the log once for the whole process, and tells each follower of its matches."""

    def __init__(
        self,
        store: Store,
        publisher: Publisher,
        losses: Losses,
        matches: MatchCache,
        projector: Projector,
    ) -> None:
        self.reactor = Reactor(store, _TYPES, SinceStart(losses), self._publish)
        self._store = store
        self._publisher = publisher
        self._matches = matches
        self._projector = projector

    async def follow(self, players: Collection[PlayerId]) -> AsyncGenerator[MatchId, None]:
        """The players' active matches and invitations, then each that comes to be theirs.

        A match comes once, unless `REMEMBERED` others have come since.
        """
        news: asyncio.Queue[LoggedEntry] = asyncio.Queue()
        yielded: FIFOCache[MatchId, None] = FIFOCache(REMEMBERED)
        with self._publisher.subscription(map(_Player, players), news.put_nowait):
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

    async def _is_offered(self, logged: LoggedEntry) -> bool:
        """Whether the entry opened a rematch that still waits for its players."""
        if not isinstance(logged.entry.event, MatchCreated):
            return False
        found = await self._matches.readable([logged.match_id])
        return any(rematch.status is MatchStatus.OPEN for rematch in found)

    async def _publish(self, batch: Sequence[LoggedEntry]) -> None:
        for logged in batch:
            for player in await self._concerned(logged):
                self._publisher.publish(_Player(player), logged)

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
