"""The recent amendments, and who may hear of each."""

import asyncio
import math
import time
from collections.abc import AsyncGenerator, Collection, Mapping
from contextlib import aclosing
from datetime import timedelta
from functools import partial
from typing import Final, NamedTuple

from domain.match.ids import MatchId, PlayerId
from infra.accounts.viewers import REVOCATION_SECONDS
from infra.concurrency.feeds import Feeds
from infra.database.database import Database
from infra.matches.match_cache import MatchCache
from infra.social.amendments import Amendment, AmendmentKind, recent_amendments
from infra.visibility import Visibility

POLL_SECONDS: Final = 0.5
# Until then, some process may still answer with the old name.
PLAYERS_DELAY: Final = timedelta(seconds=REVOCATION_SECONDS + POLL_SECONDS)


class Listener(NamedTuple):
    """A player or a stranger, with the ids of the hidden matches that they have shown."""

    player: PlayerId | None
    match_ids: frozenset[str]


class _Audience(NamedTuple):
    """Everyone, or else some players and any holder of a match's id."""

    is_everyone: bool = False
    players: Collection[str] = ()
    match_id: MatchId | None = None

    def includes(self, listener: Listener) -> bool:
        is_named = self.match_id in listener.match_ids
        return self.is_everyone or is_named or listener.player in self.players


class AmendmentFeed:
    """Reads the amendments at most once in `POLL_SECONDS`, however many listen."""

    def __init__(
        self, database: Database, feeds: Feeds, matches: MatchCache, visibility: Visibility
    ) -> None:
        self._database = database
        self._feeds = feeds
        self._matches = matches
        self._visibility = visibility
        self._known: dict[Amendment, _Audience] = {}
        self._read_at = -math.inf
        self._reading = asyncio.Lock()

    async def recent(self, listener: Listener) -> list[Amendment]:
        known = await self._current()
        return [each for each, audience in known.items() if audience.includes(listener)]

    async def follow(self, listener: Listener) -> AsyncGenerator[Amendment, None]:
        """The recent ones, and then each new one."""
        told: set[Amendment] = set()
        read = partial(self.recent, listener)
        async with aclosing(
            self._feeds.follow("amendments", self._changes, listener, read)
        ) as feed:
            async for recent in feed:
                for amendment in recent:
                    if amendment not in told:
                        yield amendment
                told = set(recent)

    async def _changes(self, listeners: Collection[Listener]) -> AsyncGenerator[Listener, None]:
        known = await self._current()
        for listener in list(listeners):
            yield listener
        while True:
            await asyncio.sleep(POLL_SECONDS)
            earlier, known = known, await self._current()
            if new := {audience for each, audience in known.items() if each not in earlier}:
                for listener in list(listeners):
                    if any(audience.includes(listener) for audience in new):
                        yield listener

    async def _current(self) -> Mapping[Amendment, _Audience]:
        async with self._reading:
            if (now := time.monotonic()) >= self._read_at + POLL_SECONDS:
                settled = self._database.clock.now() - PLAYERS_DELAY
                self._known = {
                    each: self._known.get(each) or await self._audience_of(each)
                    for each in await recent_amendments(self._database)
                    if each.kind is not AmendmentKind.PLAYER or each.at <= settled
                }
                self._read_at = now
        return self._known

    async def _audience_of(self, amendment: Amendment) -> _Audience:
        match amendment:
            case Amendment(AmendmentKind.BLOCKS, blocker):  # nobody is told that they are blocked
                return _Audience(players=(blocker,))
            case Amendment(match_id=str() as match_id):
                return _Audience(players=await self._players_of(match_id))
            case Amendment(AmendmentKind.MATCH, subject):
                if await self._visibility.hidden_among([id := MatchId(subject)]):
                    return _Audience(players=await self._players_of(id), match_id=id)
        return _Audience(is_everyone=True)

    async def _players_of(self, match_id: MatchId) -> tuple[PlayerId, ...]:
        found = await self._matches.readable([match_id])
        return found[0].players if found else ()
