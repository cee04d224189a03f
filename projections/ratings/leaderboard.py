"""What tells one leaderboard from another, and what a player has achieved on one."""

from datetime import UTC, datetime
from enum import StrEnum
from typing import Final, NamedTuple

from projections.ratings.skill import Skill
from projections.results.result import SeatResult

ALL_TIME_SCOPE: Final = "all"


class Measure(StrEnum):
    """What a leaderboard ranks by."""

    RATING = "rating"
    WINS = "wins"
    WIN_RATE = "win_rate"
    AVERAGE_POINTS = "average_points"
    BEST_SCORE = "best_score"
    MATCHES_PLAYED = "matches_played"
    LONGEST_WIN_STREAK = "longest_win_streak"


class Period(StrEnum):
    """The span of time that a leaderboard counts."""

    ALL_TIME = "all"
    YEAR = "year"
    MONTH = "month"
    WEEK = "week"


# Values are compared as whole numbers of these fractions.
UNITS: Final = {
    Measure.RATING: 100,
    Measure.WINS: 1,
    Measure.WIN_RATE: 10_000,
    Measure.AVERAGE_POINTS: 100,
    Measure.BEST_SCORE: 1,
    Measure.MATCHES_PLAYED: 1,
    Measure.LONGEST_WIN_STREAK: 1,
}


def scope_of(period: Period, at: datetime, player_count: int | None) -> str:
    """Names the matches that a board counts, such as `2026-W52/4`."""
    return _spans(at)[period] + (f"/{player_count}" if player_count else "")


def scopes_of(at: datetime, player_count: int) -> list[str]:
    """The scopes that a result is in. The first is `ALL_TIME_SCOPE`."""
    return [span + size for span in _spans(at).values() for size in ("", f"/{player_count}")]


def _spans(at: datetime) -> dict[Period, str]:
    at = at.astimezone(UTC)
    year, week, _ = at.isocalendar()
    return {
        Period.ALL_TIME: ALL_TIME_SCOPE,
        Period.YEAR: str(at.year),
        Period.MONTH: f"{at.year}-{at.month:02}",
        Period.WEEK: f"{year}-W{week:02}",
    }


class Filters(NamedTuple):
    """Whom a board shows. The defaults leave nobody out."""

    include_bots: bool = True
    include_provisional: bool = True
    active_since: datetime | None = None


class Leaderboard(NamedTuple):
    """Which matches count, what is ranked, and what a player needs to be listed."""

    scope: str = ALL_TIME_SCOPE
    measure: Measure = Measure.RATING
    min_matches: int = 1
    filters: Filters = Filters()


class Score(NamedTuple):
    """One player's results within one scope. `last_result` is in microseconds."""

    matches: int = 0
    wins: int = 0
    points: int = 0
    best_score: int = 0
    mean: float = Skill().mean
    deviation: float = Skill().deviation
    win_streak: int = 0
    longest_win_streak: int = 0
    last_result: int = 0

    @property
    def skill(self) -> Skill:
        return Skill(self.mean, self.deviation)

    def after(self, seat: SeatResult, skill: Skill, at: int) -> "Score":
        """This score with one more match in it, and the `skill` that the match left."""
        streak = self.win_streak + 1 if seat.rank == 1 else 0
        return Score(
            self.matches + 1,
            self.wins + (seat.rank == 1),
            self.points + seat.points,
            max(self.best_score, seat.points),
            *skill,
            streak,
            max(self.longest_win_streak, streak),
            max(self.last_result, at),
        )

    def units(self, measure: Measure) -> int:
        """The measure's value as a whole number of its `UNITS`."""
        unit = UNITS[measure]
        match measure:
            case Measure.RATING:
                return round(self.skill.rating * unit)
            case Measure.WINS:
                return self.wins
            case Measure.WIN_RATE:
                return _rounded_quotient(self.wins * unit, self.matches)
            case Measure.AVERAGE_POINTS:
                return _rounded_quotient(self.points * unit, self.matches)
            case Measure.BEST_SCORE:
                return self.best_score
            case Measure.MATCHES_PLAYED:
                return self.matches
            case Measure.LONGEST_WIN_STREAK:
                return self.longest_win_streak

    def value(self, measure: Measure) -> float:
        return self.units(measure) / UNITS[measure]


def _rounded_quotient(dividend: int, divisor: int) -> int:
    """The quotient to the nearest whole number, without floats. Halves are rounded up."""
    return (2 * dividend + divisor) // (2 * divisor)
