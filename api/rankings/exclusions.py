"""What the ratings and the boards leave out. It is public, so that anyone's recount can agree."""

from datetime import datetime
from typing import Final

import strawberry
from strawberry import UNSET, field

from api.common.context import Info
from api.common.fields import given, resolver
from api.common.paging import After, Connection, Count, First, check_page_size, page_of
from api.matches.match import Match, current_matches
from api.players.player import PlayerConnection, page_of_players
from domain.match.ids import MatchId
from infra.cursors import decode_cursor

_VOIDS: Final = "voids"


@strawberry.type(description="A match that a moderator has taken out of all figures.")
class Void:
    match_id: MatchId = field(description="The match.", graphql_type=strawberry.ID)
    at: datetime = field(description="When it was voided.")

    @resolver("The match as it is now.")
    async def match(self, info: Info) -> Match | None:
        return await info.context.load(current_matches, self.match_id)


@strawberry.type(description="A page of voids, the last voided first.")
class VoidConnection(Connection[Void]):
    pass


@strawberry.type
class ExclusionQueries:
    @resolver("The `results` that are void. A page can be short of `first`, and not the last.")
    async def voids(self, info: Info, first: First = 20, after: After = UNSET) -> VoidConnection:
        check_page_size(first)
        before = decode_cursor(_VOIDS, given(after), Count)
        acts = await info.context.services.community.moderation.voids(first + 1, before)
        page = page_of(_VOIDS, acts, first, after, lambda act: act.position)
        ids = [act.match_id for act in page.rows if act.match_id]
        found = await current_matches(info.context.services, ids)
        # A ban can void a match that goes on.
        left_out = await info.context.services.visibility.hidden_among(ids) | {
            id for id, each in found.items() if isinstance(each, Match) and not each.state.result
        }
        return VoidConnection.of(
            page,
            lambda act: (
                Void(match_id=act.match_id, at=act.at)
                if act.match_id and act.match_id not in left_out
                else None
            ),
        )

    @resolver("The banned and the deleted players, who are on no leaderboard, by their ids.")
    async def unlisted_players(
        self, info: Info, first: First = 20, after: After = UNSET
    ) -> PlayerConnection:
        return await page_of_players(
            "unlisted", first, after, info.context.services.accounts.closed
        )
