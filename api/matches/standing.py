"""One seat's result."""

import strawberry
from strawberry import field

from api.common.context import Info
from api.common.fields import resolver
from api.game.enums import Departure
from api.players.player import Player
from api.players.ratings import RatingChange, change_in
from domain.match import state
from domain.match.ids import MatchId


@strawberry.type(description="One seat's result in a finished match.")
class Standing:
    match_id: strawberry.Private[MatchId]
    is_rated: strawberry.Private[bool]
    seat: int = field(description="From 0.")
    player: Player = field(description="Who sat there.")
    rank: int = field(description="From 1. Equal results share a rank: 1, 1, 3.")
    points: int = field(description="The sum of the cards' points.")
    dice: int = field(description="Dice owned at the end, which break a tie in points.")
    departure: Departure | None = field(description="Null for a player who stayed to the end.")

    @resolver(
        "The rating before and after. Null if the match is unrated or void, if it is left out of "
        "this player's rating after a no-show, or if counting lags: see `resultCounted`."
    )
    async def rating_change(self, info: Info) -> RatingChange | None:
        return await change_in(info, self.match_id, self.player.id) if self.is_rated else None


def standings_of(match: state.Match) -> list[Standing] | None:
    """Each seat's result, or None unless the match is finished."""
    if match.result is None:
        return None
    return [
        Standing(
            match_id=match.id,
            is_rated=match.is_rated,
            seat=each.seat,
            player=Player.of(match.players[each.seat]),
            rank=each.rank,
            points=each.points,
            dice=each.dice,
            departure=match.departure_of(each.seat),
        )
        for each in match.result.standings
    ]
