"""The arguments that choose a leaderboard."""

from datetime import datetime
from typing import Annotated, Final

from strawberry import argument

from api.common.enums import publish_enum
from api.common.fields import given
from domain.game.rules import MAX_PLAYERS, MIN_PLAYERS
from domain.reasons import Reason
from domain.refusals import Refused
from projections.ratings.leaderboard import Filters, Leaderboard, Measure, Period, scope_of

MIN_MATCHES_FOR_WIN_RATE: Final = 5

publish_enum(
    Measure,
    "What a leaderboard is ordered by, highest first.",
    name="LeaderboardMeasure",
    RATING="The rating that the board's matches alone give, to two decimals.",
    WINS="Matches with rank 1, shared or not.",
    WIN_RATE="Wins over matches, to four decimals.",
    AVERAGE_POINTS="Points over matches, to two decimals.",
    BEST_SCORE="The most points in one match.",
    MATCHES_PLAYED="Finished rated matches.",
    LONGEST_WIN_STREAK="The most wins in a row.",
)
publish_enum(
    Period,
    "Which matches a leaderboard counts, by the time of their result.",
    name="LeaderboardPeriod",
    ALL_TIME="All of them.",
    YEAR="Those of a calendar year in UTC.",
    MONTH="Those of a calendar month in UTC.",
    WEEK="Those of a week from Monday to Sunday in UTC.",
)

By = Annotated[Measure, argument(description="What to order by.")]
During = Annotated[Period, argument(description="Which span of time to count.")]
At = Annotated[
    datetime | None, argument(description="Any time in the year, month or week. By default, now.")
]
PlayerCount = Annotated[
    int | None,
    argument(description=f"Only matches with this many players: {MIN_PLAYERS} to {MAX_PLAYERS}."),
]
MinMatches = Annotated[
    int | None,
    argument(
        description="Only players with at least this many matches on the board. By default 1, "
        f"and {MIN_MATCHES_FOR_WIN_RATE} for WIN_RATE."
    ),
]
IncludeBots = Annotated[bool, argument(description="Also players whose `isBot` is true.")]
IncludeProvisional = Annotated[
    bool, argument(description="Also players whose rating on this board has not settled.")
]
ActiveSince = Annotated[
    datetime | None,
    argument(description="Only players with a result on this board at that time or later."),
]


def check_player_count(player_count: int | None) -> None:
    if player_count is not None and not MIN_PLAYERS <= player_count <= MAX_PLAYERS:
        raise Refused(
            Reason.WRONG_PLAYER_COUNT, least=MIN_PLAYERS, most=MAX_PLAYERS, count=player_count
        )


def choose_leaderboard(
    now: datetime,
    by: Measure,
    period: Period,
    at: datetime | None,
    player_count: int | None,
    min_matches: int | None,
    filters: Filters,
) -> Leaderboard:
    """The leaderboard that these arguments name. Raises `Refused` if they name none."""
    at, player_count, min_matches = given(at), given(player_count), given(min_matches)
    check_player_count(player_count)
    if at and period is Period.ALL_TIME:
        raise Refused(Reason.AT_NEEDS_PERIOD)
    if min_matches is None:
        min_matches = MIN_MATCHES_FOR_WIN_RATE if by is Measure.WIN_RATE else 1
    if min_matches < 0:
        raise Refused(Reason.NEGATIVE_MIN_MATCHES, count=min_matches)
    scope = scope_of(period, at or now, player_count)
    return Leaderboard(scope, by, max(min_matches, 1), filters)
