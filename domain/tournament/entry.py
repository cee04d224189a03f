"""Who may enter a tournament."""

import math
from typing import Final, NamedTuple

from domain.match.player_kind import PlayerKind
from domain.reasons import Reason
from domain.refusals import Refused, check_range
from domain.value import Value

MOST_MATCHES_ASKED: Final = 100_000


class Applicant(NamedTuple):
    """What the conditions look at. Without a rated match, the rating is a newcomer's."""

    kind: PlayerKind
    rated_matches: int
    rating: float


class EntryConditions(Value, frozen=True):
    """None allows anything. This shape is stored for ever."""

    entrants: PlayerKind = PlayerKind.ANY
    min_rated_matches: int | None = None
    min_rating: float | None = None
    max_rating: float | None = None

    @property
    def need_ratings(self) -> bool:
        return (self.min_rated_matches or None, self.min_rating, self.max_rating) != (None,) * 3

    def check(self) -> None:
        """Raises `Refused` if a condition is out of range."""
        check_range("minRatedMatches", self.min_rated_matches, 0, MOST_MATCHES_ASKED)
        if self._least_rating > self._most_rating:
            raise Refused(Reason.EMPTY_RANGE_OF_RATINGS)

    def admit(self, applicant: Applicant) -> None:
        """Raises `Refused`, naming the first condition that the applicant does not meet."""
        kind, matches, rating = applicant
        if not self.entrants.includes(kind):
            is_bot = kind is PlayerKind.BOTS
            raise Refused(Reason.TOURNAMENT_FOR_PEOPLE if is_bot else Reason.TOURNAMENT_FOR_BOTS)
        if matches < (least := self.min_rated_matches or 0):
            raise Refused(Reason.TOO_FEW_RATED_MATCHES, least=least, matches=matches)
        if rating < self._least_rating:
            raise Refused(Reason.RATING_TOO_LOW, least=self.min_rating, rating=rating)
        if rating > self._most_rating:
            raise Refused(Reason.RATING_TOO_HIGH, most=self.max_rating, rating=rating)

    @property
    def _least_rating(self) -> float:
        return -math.inf if self.min_rating is None else self.min_rating

    @property
    def _most_rating(self) -> float:
        return math.inf if self.max_rating is None else self.max_rating
