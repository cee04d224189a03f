"""A tournament's standings."""

from collections.abc import Collection
from typing import Final, Self

import strawberry
from strawberry import field

from api.common.context import Info
from api.common.enums import publish_enum
from api.common.fields import resolver
from api.common.paging import Connection, Count, check_page_size, page_of
from api.players.player import Player
from api.services import Services
from domain.match.ids import PlayerId, TournamentId
from infra.cursors import decode_cursor
from infra.tournaments.state import EntrantStatus
from projections.tournaments.reader import StandingRow
from projections.tournaments.rows import Summary

_CURSOR: Final = "standings"

publish_enum(
    EntrantStatus,
    "Whether a player of a tournament is to be paired.",
    ENTERED="Yes.",
    WITHDRAWN="The player left, or ran out of time without a move. Joining again brings them back.",
    REMOVED="The organiser removed the player for good.",
)


@strawberry.type(description="A player's line in a tournament's standings.")
class TournamentStanding:
    rank: int = field(description="From 1. Players who are equal in all three figures share it.")
    player: Player = field(description="Whose it is.")
    status: EntrantStatus = field(description="Whether the player is to be paired.")
    is_disqualified: bool = field(
        description="The player was removed or is banned, and so ranks below all who are not."
    )
    score: float = field(
        description="For each match, the share of its opponents that the player outranked, a tie "
        "counting half. A Swiss bye counts 1, and so does a win by forfeit."
    )
    opponents_score: float = field(
        description="The sum of the opponents' scores, with games that were not played counted as "
        "FIDE does. It breaks ties."
    )
    points: int = field(
        description="The sum of card points, with the player's mean for each round that they were "
        "ready for and did not play. It breaks the ties that remain."
    )
    row: strawberry.Private[StandingRow]

    @resolver(
        "In the caller's own line: the match at which they ran out of time without a move, if they "
        "have not joined again since."
    )
    async def missed_match_id(self, info: Info) -> strawberry.ID | None:
        id = self.row.missed_match_id
        viewer = await info.context.viewer() if id else None
        is_own = viewer and viewer.player_id == self.row.player_id
        return strawberry.ID(id) if id and is_own else None

    @classmethod
    def of(cls, row: StandingRow) -> Self:
        return cls(
            rank=row.rank,
            player=Player.of(row.player_id),
            status=row.status,
            is_disqualified=row.is_disqualified,
            row=row,
            score=row.score,
            opponents_score=row.opponents_score,
            points=row.points,
        )


@strawberry.type(description="A page of standings, the best first.")
class TournamentStandingConnection(Connection[TournamentStanding]):
    total_count: int = field(description="How many players the standings have.")


async def page_of_standings(
    services: Services, tournament: Summary, first: int, after: str | None
) -> TournamentStandingConnection:
    check_page_size(first)
    place = min(decode_cursor(_CURSOR, after, Count) or 0, tournament.players)
    rows = await services.views.tournaments.standings(tournament.id, first + 1, place)
    page = page_of(_CURSOR, rows, first, after, lambda row: row.place)
    return TournamentStandingConnection.of(
        page, TournamentStanding.of, total_count=tournament.players
    )


async def standing_of(info: Info, id: TournamentId, player: PlayerId) -> TournamentStanding | None:
    row = await info.context.load(_standings, (id, player))
    return TournamentStanding.of(row) if row else None


async def _standings(
    services: Services, keys: Collection[tuple[TournamentId, PlayerId]]
) -> dict[tuple[TournamentId, PlayerId], StandingRow]:
    return await services.views.tournaments.standings_of(keys)
