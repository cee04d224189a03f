"""A tournament's rounds."""

from collections.abc import Collection
from typing import Final

import strawberry

from api.common.context import Info
from api.common.fields import given, resolver
from api.common.paging import After, Count, First, check_page_size, page_of
from api.matches.match import Match, MatchConnection, current_matches
from api.players.player import Player
from api.services import Services
from api.tournaments.insiders import is_insider
from domain.match.ids import TournamentId
from infra.cursors import decode_cursor
from projections.tournaments.reader import RoundRow

_CURSOR: Final = "tables"


@strawberry.type(description="One round of a tournament.")
class TournamentRound:
    row: strawberry.Private[RoundRow]

    @resolver("From 1.")
    def number(self) -> int:
        return self.row.number

    @resolver("In the order of their tables. A damaged match is left out, as is a hidden one.")
    async def matches(
        self, info: Info, first: First = 20, after: After = strawberry.UNSET
    ) -> MatchConnection:
        check_page_size(first)
        services, seen = info.context.services, decode_cursor(_CURSOR, given(after), Count) or 0
        tables = await services.views.tournaments.match_ids(self.row, first + 1, seen)
        page = page_of(_CURSOR, tables, first, after, lambda table: table[0] + 1)
        ids = {id for _, id in page.rows}
        hidden = await services.visibility.hidden_among(ids)
        if hidden and not await is_insider(info, self.row.tournament_id):
            ids -= hidden
        found = await current_matches(services, ids)
        readable = {id: match for id, match in found.items() if isinstance(match, Match)}

        async def count() -> int:
            return self.row.tables

        return MatchConnection.of(page, lambda table: readable.get(table[1]), count=count)

    @resolver("Who sits out. That scores 1 in a Swiss, and in a round robin for `forfeitWinners`.")
    def byes(self) -> list[Player]:
        return list(map(Player.of, self.row.byes))

    @resolver("Those of `byes` whose opponent in a round robin had withdrawn.")
    def forfeit_winners(self) -> list[Player]:
        return list(map(Player.of, self.row.forfeit_winners))

    @resolver("Who was removed while their match was being played, and so lost it by forfeit.")
    def removed(self) -> list[Player]:
        return list(map(Player.of, self.row.removed))

    @resolver("The players of each match that was cancelled, and that scores as a tie.")
    def cancelled_tables(self) -> list[list[Player]]:
        return [list(map(Player.of, table)) for table in self.row.cancelled_tables]


async def rounds_of(info: Info, id: TournamentId) -> list[TournamentRound]:
    return [TournamentRound(row=row) for row in await info.context.load(_rounds, id) or ()]


async def _rounds(
    services: Services, ids: Collection[TournamentId]
) -> dict[TournamentId, list[RoundRow]]:
    return await services.views.tournaments.rounds(ids)
