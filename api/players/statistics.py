"""A player's figures, alone and against another."""

from collections.abc import Collection

import strawberry
from strawberry import field

from api.common.context import Info
from api.players.play_counts import PlayCounts, ratio
from api.services import Services
from domain.game.rules import MAX_PLAYERS
from domain.match.ids import PlayerId
from projections.results.tallies import Career, Rivalry
from projections.statistics import Statistics


@strawberry.type(description="How often a player finished with one rank.")
class Placing:
    rank: int = field(description="From 1.")
    count: int = field(description="Shared or not.")


@strawberry.type(description="Over finished matches, rated or not, but for void ones.")
class PlayerStatistics(PlayCounts):
    matches_played: int = field(description="Also those that the player left early.")
    wins: int = field(description="Rank 1, shared or not.")
    win_rate: float | None = field(description="From 0 to 1. Null without a match.")
    placings: list[Placing] = field(description=f"Ranks 1 to {MAX_PLAYERS}.")
    total_points: int = field(description="The sum of all final scores.")
    average_points: float | None = field(description="Per match. Null without a match.")
    best_score: int | None = field(description="The most points in a match. Null without one.")
    win_streak: int = field(description="Wins in a row, up to the last result.")
    longest_win_streak: int = field(description="The most wins in a row.")
    opus_magnums: int = field(description="Times that the player won D1.")
    resignations: int = field(description="Matches left by `resign`.")
    timeouts: int = field(description="Matches left because the clock ran out.")


@strawberry.type(
    description="Public results that two players both had a part in, but for void ones."
)
class HeadToHead:
    matches_played: int = field(description="The sum of the other three.")
    wins: int = field(description="The player ranked above the opponent.")
    losses: int = field(description="The opponent ranked above the player.")
    draws: int = field(description="They shared a rank.")


async def statistics_of(info: Info, player: PlayerId) -> PlayerStatistics:
    career = await info.context.load(_careers, player) or Career()
    play, placings = career.play, career.placings
    matches, wins = sum(placings.values()), placings.get(1, 0)
    return PlayerStatistics(
        play=play,
        matches_played=matches,
        wins=wins,
        win_rate=ratio(wins, matches),
        placings=[Placing(rank=n, count=placings.get(n, 0)) for n in range(1, MAX_PLAYERS + 1)],
        total_points=play.points,
        average_points=ratio(play.points, matches),
        best_score=career.best_score if matches else None,
        win_streak=career.win_streak,
        longest_win_streak=career.longest_win_streak,
        opus_magnums=play.opus_magnums,
        resignations=play.resignations,
        timeouts=play.timeouts,
    )


async def head_to_head(info: Info, player: PlayerId, opponent: PlayerId) -> HeadToHead:
    rivalry = await info.context.load(_rivalries, (player, opponent)) or Rivalry()
    return HeadToHead(
        matches_played=rivalry.ahead + rivalry.behind + rivalry.level,
        wins=rivalry.ahead,
        losses=rivalry.behind,
        draws=rivalry.level,
    )


async def _careers(services: Services, players: Collection[PlayerId]) -> dict[PlayerId, Career]:
    return await services.views.projector[Statistics].careers(players)


async def _rivalries(
    services: Services, pairs: Collection[tuple[PlayerId, PlayerId]]
) -> dict[tuple[PlayerId, PlayerId], Rivalry]:
    return await services.views.projector[Statistics].rivalries(pairs)
