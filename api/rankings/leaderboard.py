"""Leaderboards: in pages, and live."""

from collections.abc import AsyncGenerator
from contextlib import aclosing
from functools import partial
from typing import Annotated

import msgspec
import strawberry
from strawberry import UNSET, argument, field

from api.common.context import Info
from api.common.fields import given, resolver, subscription
from api.common.paging import After, CountedConnection, First, check_page_size, page_of
from api.players.leaderboard_arguments import (
    ActiveSince,
    At,
    By,
    During,
    IncludeBots,
    IncludeProvisional,
    MinMatches,
    PlayerCount,
    choose_leaderboard,
)
from api.players.player import Player
from domain.match.ids import PlayerId
from domain.reasons import Reason
from domain.refusals import Refused
from infra.concurrency.feeds import all_at_each_tick
from infra.cursors import decode_cursor
from infra.ids import NO_PLAYER, parse_player_id
from projections.ratings.leaderboard import Filters, Measure, Period
from projections.ratings.ranking import TOP, Ranked, SortKey
from projections.ratings.ratings import Ratings
from projections.ratings.score_tables import WORST_KEY

_Key = Annotated[int, msgspec.Meta(ge=0, le=WORST_KEY)]


@strawberry.type(
    description="A player with a finished rated match, who is neither banned nor deleted. "
    "Equal values share a rank. Each figure counts the board's matches alone."
)
class LeaderboardEntry:
    rank: int = field(description="One more than the number of players with a higher `value`.")
    player: Player = field(description="Whose entry it is.")
    value: float = field(description="The figure that the board is ordered by.")
    rating: float = field(description="From 0 for a newcomer. See `Rating.value`.")
    is_provisional: bool = field(description="The rating has not settled yet.")
    matches_played: int = field(description="Finished rated matches.")
    wins: int = field(description="Rank 1, shared or not.")
    win_rate: float = field(description="From 0 to 1, to four decimals.")
    average_points: float = field(description="To two decimals.")
    best_score: int = field(description="The most points in one match.")
    longest_win_streak: int = field(description="The most wins in a row.")


def _entry(measure: Measure, row: Ranked) -> LeaderboardEntry:
    rank, sort_key, score = row
    return LeaderboardEntry(
        rank=rank,
        player=Player.of(sort_key.player),
        value=score.value(measure),
        rating=score.skill.rating,
        is_provisional=score.skill.is_provisional,
        matches_played=score.matches,
        wins=score.wins,
        win_rate=score.value(Measure.WIN_RATE),
        average_points=score.value(Measure.AVERAGE_POINTS),
        best_score=score.best_score,
        longest_win_streak=score.longest_win_streak,
    )


@strawberry.type(description="A page of a leaderboard, best first. Ties keep one order.")
class LeaderboardConnection(CountedConnection[LeaderboardEntry]):
    pass


@strawberry.type
class LeaderboardQueries:
    @resolver("Players by their rated matches, best first. By default by rating, for all time.")
    async def leaderboard(
        self,
        info: Info,
        first: First = 20,
        after: After = UNSET,
        by: By = Measure.RATING,
        period: During = Period.ALL_TIME,
        at: At = UNSET,
        player_count: PlayerCount = UNSET,
        min_matches: MinMatches = UNSET,
        include_bots: IncludeBots = True,
        include_provisional: IncludeProvisional = True,
        active_since: ActiveSince = UNSET,
        around: Annotated[
            strawberry.ID | None,
            argument(
                description="In place of `after`: the page with this player in its middle. "
                "Empty if they are not on the board."
            ),
        ] = UNSET,
    ) -> LeaderboardConnection:
        check_page_size(first)
        filters = Filters(include_bots, include_provisional, given(active_since))
        board = choose_leaderboard(
            info.context.services.now(), by, period, at, player_count, min_matches, filters
        )
        kind = f"{board.scope} {board.measure} {board.min_matches}"
        sort_key = decode_cursor(kind, given(after), tuple[_Key, PlayerId])
        ratings = info.context.services.views.projector[Ratings]
        if (centre := given(around)) is None:
            rows = await ratings.page(board, first + 1, SortKey(*sort_key) if sort_key else TOP)
        elif sort_key:
            raise Refused(Reason.AROUND_AND_AFTER)
        else:
            above = max(first - 1, 0) // 2
            rows = await ratings.page_around(
                board, first + 1, parse_player_id(centre) or NO_PLAYER, above
            )
        page = page_of(kind, rows, first, after, lambda row: row.sort_key)
        page.info.has_previous_page |= bool(rows) and rows[0].rank > 1
        count = partial(ratings.size, board, rows[-1] if rows else None)
        return LeaderboardConnection.of(page, partial(_entry, by), count=count)


@strawberry.type
class LeaderboardSubscriptions:
    @subscription(
        "The top of a leaderboard now, then again whenever it changes. A slow reader may skip "
        "to the newest. A YEAR, MONTH or WEEK is always the current one."
    )
    async def leaderboard_updates(
        self,
        info: Info,
        first: First = 10,
        by: By = Measure.RATING,
        period: During = Period.ALL_TIME,
        player_count: PlayerCount = UNSET,
        min_matches: MinMatches = UNSET,
        include_bots: IncludeBots = True,
        include_provisional: IncludeProvisional = True,
        active_since: ActiveSince = UNSET,
    ) -> AsyncGenerator[list[LeaderboardEntry], None]:
        check_page_size(first)
        filters = Filters(include_bots, include_provisional, given(active_since))
        choice = by, period, None, given(player_count), given(min_matches), filters
        services, projector = info.context.services, info.context.services.views.projector
        choose_leaderboard(services.now(), *choice)

        async def top() -> list[Ranked]:
            await projector.wait_for(Ratings)
            return await projector[Ratings].page(choose_leaderboard(services.now(), *choice), first)

        changes = partial(
            all_at_each_tick,
            services.cluster.publisher,
            Ratings.event_types,
            probe=projector[Ratings].corrections,
        )
        async with aclosing(
            services.views.feeds.follow("leaderboards", changes, (first, choice), top)
        ) as tops:
            async for rows in tops:
                yield [_entry(by, row) for row in rows]
