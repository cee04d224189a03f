"""Which waiting tables suit a player who asks for a quick match."""

import asyncio
from collections.abc import Awaitable, Sequence
from contextlib import suppress
from datetime import timedelta
from statistics import fmean
from typing import Final, TypeVar

from api.services import Services
from api.usecases.absence import SLOW_TURN_SECONDS
from api.usecases.player_kinds import agreeable
from domain.match.ids import MatchId, PlayerId
from domain.match.options import Options
from domain.match.player_kind import PlayerKind
from domain.match.state import Match, MatchStatus
from infra.cluster.presence import HEARD_SECONDS, PlayerAtMatch
from infra.errors import StorageUnavailable
from projections.history import History, MatchFilter
from projections.lobbies import Lobbies, LobbyCriteria
from projections.projector import WAIT_SECONDS
from projections.ratings.ratings import Ratings
from projections.ratings.skill import Skill

T = TypeVar("T")

NEAR: Final = 10.0  # in rating points, of which a newcomer's first win brings about 3
WIDENING_PER_SECOND: Final = 0.5
TABLES_CONSIDERED: Final = 100  # of the oldest, and as many of the newest


class TableChoice:
    """Looks at the open tables with some options, for one player."""

    def __init__(
        self, services: Services, player: PlayerId, options: Options, opponents: PlayerKind
    ) -> None:
        self._services = services
        self._player = player
        self._options = options
        self._opponents = opponents

    async def own_tables(self) -> list[Match]:
        """Those at which a quick match has seated the player."""
        return await self._own_among(await self._tables())

    async def suitable_tables(self, older_than: MatchId | None = None) -> list[Match]:
        """The player's `own_tables`, or else those to try, the best first."""
        tables = await self._tables(older_than)
        own = await self._own_among(tables)
        tables = [table for table in tables if self._player not in table.players]
        if own or not tables:
            return own
        welcome = await self.around(tables) - await self._services.community.blocks.estranged(
            self._player
        )
        tables = [table for table in tables if welcome.issuperset(table.players)]
        tables = await agreeable(self._services, tables, self._player, self._opponents)
        tables = await self._near_in_rating(tables)
        last = await _if_quick(self._last_opponents()) if len(tables) > 1 else None
        return sorted(tables, key=lambda table: any(each in table.players for each in last or ()))

    async def around(self, tables: Sequence[Match]) -> set[PlayerId]:
        """The players at these tables who are present, and so likely to take their first turn."""
        # Opening or joining a table is a request too, and that much is known without Redis.
        just_now = self._services.now() - timedelta(seconds=HEARD_SECONDS)
        is_slow = self._options.turn_seconds >= SLOW_TURN_SECONDS
        sure = {p for t in tables if is_slow or t.created_at >= just_now for p in t.players}
        others = [PlayerAtMatch(p, t.id) for t in tables for p in t.players if p not in sure]
        return sure | await self._services.cluster.presence.around(others)

    async def _own_among(self, tables: Sequence[Match]) -> list[Match]:
        seated = [table for table in tables if self._player in table.players]
        if not seated:
            return []
        wishes = await self._services.play.wanted_opponents.at([table.id for table in seated])
        return [table for table in seated if (table.id, self._player) in wishes]

    async def _tables(self, older_than: MatchId | None = None) -> list[Match]:
        """The open tables with a free seat that have not removed the player, oldest first."""
        lobbies = await self._services.views.projector.up_to_date(Lobbies)
        criteria = LobbyCriteria.exactly(self._options)
        ids = await lobbies.oldest(criteria, TABLES_CONSIDERED)
        if len(ids) == TABLES_CONSIDERED:  # they may all be deserted
            newest = await lobbies.page(criteria, TABLES_CONSIDERED)
            ids = list(dict.fromkeys([*ids, *(each.match_id for each in reversed(newest))]))
        if older_than is not None:
            ids = ids[: ids.index(older_than)] if older_than in ids else []
        return [
            table
            for table in await self._services.play.matches.readable(ids)
            if table.status is MatchStatus.OPEN and self._player not in table.removed
        ]

    async def _near_in_rating(self, tables: Sequence[Match]) -> list[Match]:
        """The tables whose mean rating is near the player's. A longer wait allows a wider gap."""
        players = {self._player, *(player for table in tables for player in table.players)}
        skills = await _if_quick(self._services.views.projector[Ratings].skills(players)) or {}
        ratings = {player: skills.get(player, Skill()).rating for player in players}
        now = self._services.now()

        def is_near(table: Match) -> bool:
            gap = abs(ratings[self._player] - fmean(ratings[each] for each in table.players))
            waited = max(0.0, (now - table.created_at).total_seconds())
            return gap <= NEAR + WIDENING_PER_SECOND * waited

        return list(filter(is_near, tables))

    async def _last_opponents(self) -> Sequence[PlayerId]:
        history = await self._services.views.projector.up_to_date(History)
        finished = MatchFilter(self._player, MatchStatus.FINISHED)
        last = [key.match_id for key in await history.page(finished, 1, None)]
        return [
            player
            for match in await self._services.play.matches.readable(last)
            for player in match.players
        ]


async def _if_quick(reading: Awaitable[T]) -> T | None:
    """What a projection says, or None if it is slow: play does not wait for the rankings."""
    with suppress(StorageUnavailable, TimeoutError):
        async with asyncio.timeout(WAIT_SECONDS):
            return await reading
    return None
