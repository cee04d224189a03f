"""The parts of Query and Subscription that this package defines."""

from api.rankings.exclusions import ExclusionQueries
from api.rankings.history import HistoryQueries
from api.rankings.leaderboard import LeaderboardQueries, LeaderboardSubscriptions
from api.rankings.overall_statistics import StatisticsQueries
from api.rankings.progress import ProgressQueries
from api.rankings.records import RecordQueries
from api.rankings.results import ResultQueries, ResultSubscriptions

QUERIES = (
    LeaderboardQueries,
    StatisticsQueries,
    RecordQueries,
    HistoryQueries,
    ResultQueries,
    ExclusionQueries,
    ProgressQueries,
)
SUBSCRIPTIONS = (LeaderboardSubscriptions, ResultSubscriptions)
