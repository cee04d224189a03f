"""Following the matches that a player is in, joins, arranges, or is offered."""

import asyncio
from collections.abc import AsyncGenerator, Collection, Sequence
from functools import partial
from typing import Final, NamedTuple

from cachetools import FIFOCache

from domain.match.events import MatchCreated, PlayerJoined, TableArranged
from domain.match.ids import MatchId, PlayerId
from infra.cluster.publisher import Publisher
from infra.event_log import LoggedEntry
from infra.event_log.losses import Losses
from infra.event_log.reactor import Reactor, SinceStart
from infra.matches.invitations import invitation_in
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
        projector: Projector,
    ) -> None:
        self.reactor = Reactor(store, _TYPES, SinceStart(losses), self._publish)
        self._store = store
        self._publisher = publisher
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
                position, match_id, _ = await news.get()
                if match_id not in yielded and position > start:
                    yielded[match_id] = None
                    yield match_id

    async def _publish(self, batch: Sequence[LoggedEntry]) -> None:
        for logged in batch:
            for player in await self._concerned(logged):
                self._publisher.publish(_Player(player), logged)

    async def _concerned(self, logged: LoggedEntry) -> Collection[PlayerId]:
        match logged.entry.event:
            case PlayerJoined(player=player):
                return [player]
            case TableArranged() | MatchCreated(rematch_of=str()):
                database, log = self._store
                invitation = await database.in_reader(partial(invitation_in, log, logged))
                return invitation.everyone if invitation else ()
            case _:
                return ()
