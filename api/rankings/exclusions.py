"""What the ratings and the boards leave out. It is public, so that anyone's recount can agree."""

from datetime import datetime
from typing import Final

import strawberry
from strawberry import UNSET, field

from api.common.context import Info
from api.common.fields import given, resolver
from api.common.paging import After, Count, First, PageInfo, check_page_size, decode_cursor, page_of
from api.matches.match import Match, current_matches
from api.players.player import PlayerConnection, page_of_players
from api.rankings.results import result_cursor
from domain.match.ids import MatchId
from projections.ratings.no_show_rule import rule_change

_VOIDS: Final = "voids"


@strawberry.type(description="A match that a moderator has taken out of the ratings.")
class Void:
    match_id: MatchId = field(description="The match.", graphql_type=strawberry.ID)
    at: datetime = field(description="When it was voided.")

    @resolver("The match as it is now.")
    async def match(self, info: Info) -> Match | None:
        return await info.context.load(current_matches, self.match_id)


@strawberry.type(description="A page of voids.")
class VoidConnection:
    nodes: list[Void] = field(description="The last voided first.")
    page_info: PageInfo = field(description="How to get the next page.")


@strawberry.type(
    description="A player who runs out of time without having made a move is left out of that "
    "match's rating."
)
class NoShowRule:
    after: str | None = field(
        description="It covers the `results` after this cursor. Null if it covers all."
    )


@strawberry.type
class ExclusionQueries:
    @resolver(
        "The finished matches that are void. A page can be short of `first`, and not the last."
    )
    async def voids(self, info: Info, first: First = 20, after: After = UNSET) -> VoidConnection:
        check_page_size(first)
        before = decode_cursor(_VOIDS, given(after), Count)
        acts = await info.context.services.moderation.voids(first + 1, before)
        page, page_info = page_of(_VOIDS, acts, first, lambda act: act.position)
        voids = [Void(match_id=act.match_id, at=act.at) for act in page if act.match_id]
        # A ban can void a match that goes on, and which may be private.
        found = await current_matches(info.context.services, [void.match_id for void in voids])
        unfinished = {
            id for id, each in found.items() if isinstance(each, Match) and not each.state.result
        }
        nodes = [void for void in voids if void.match_id not in unfinished]
        return VoidConnection(nodes=nodes, page_info=page_info)

    @resolver("The banned and the deleted players, who are on no leaderboard, by their ids.")
    async def unlisted_players(
        self, info: Info, first: First = 20, after: After = UNSET
    ) -> PlayerConnection:
        return await page_of_players(
            "unlisted", first, after, info.context.services.accounts.closed
        )

    @resolver("Null during an upgrade from release 1.0, until its last process is gone.")
    async def no_show_rule(self, info: Info) -> NoShowRule | None:
        if (change := await info.context.services.store.database.read(rule_change)) is None:
            return None
        return NoShowRule(after=change.after_match_id and result_cursor(change.after_match_id))
