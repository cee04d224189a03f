"""Counting the ratings from verified results, and comparing them with a leaderboard."""

from bisect import bisect_right
from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import Final, NamedTuple

from ciub.auditing.audit_state import NotedLeaf
from ciub.client.answers import Shape
from domain.match.ids import MatchId, PlayerId
from infra.database.microseconds import to_microseconds
from projections.ratings.leaderboard import Measure, Score
from projections.ratings.rated_result import Beaten, RatedResult, rated_seats
from projections.results.result import Result

ENTRY_FIELDS: Final = "rank player { id } value rating matchesPlayed wins averagePoints bestScore"


class Named(Shape):
    id: PlayerId


class BoardEntry(Shape):
    rank: int
    player: Named
    value: float
    rating: float
    matches_played: int
    wins: int
    average_points: float
    best_score: int


class Exclusions(NamedTuple):
    """What the server says that it leaves out."""

    voids: frozenset[MatchId]
    unlisted: frozenset[PlayerId]


class Recount:
    """Each player's score after the first `settled` leaves, and after each of the later ones.

    A board that was read while those later ones finished may show any of these scores.
    """

    def __init__(self, leaves: Iterable[NotedLeaf], exclusions: Exclusions, settled: int) -> None:
        self._unlisted = exclusions.unlisted
        self._settled: dict[PlayerId, Score] = {}
        self._later: dict[PlayerId, list[Score]] = {}
        self._beaten: dict[PlayerId, Beaten] = {}
        for noted in leaves:
            if noted.leaf.match_id not in exclusions.voids and (result := noted.result):
                self._count(result, is_settled=noted.number < settled)
        self._ratings = sorted(self._settled[player].skill.rating for player in self.listed)

    @property
    def listed(self) -> set[PlayerId]:
        """Those who must be on the board."""
        return self._settled.keys() - self._unlisted

    def differences(
        self, board: Mapping[PlayerId, BoardEntry], players: Collection[PlayerId]
    ) -> dict[PlayerId, str]:
        """What is wrong with each of these players' entries, or with their lack of one."""
        found = {player: self._difference(player, board.get(player)) for player in players}
        return {player: why for player, why in found.items() if why}

    def _count(self, result: Result, *, is_settled: bool) -> None:
        if not (seats := rated_seats(result)):
            return
        rated = RatedResult(seats, self._beaten)
        before = [self._scores(seat.player)[-1] for seat in seats]
        after = rated.scores_after(before, to_microseconds(result.at))
        self._beaten |= rated.newly_beaten()
        for seat, score in zip(seats, after, strict=True):
            if is_settled:
                self._settled[seat.player] = score
            else:
                self._later.setdefault(seat.player, []).append(score)

    def _scores(self, player: PlayerId) -> list[Score]:
        return [self._settled.get(player, Score()), *self._later.get(player, ())]

    def _difference(self, player: PlayerId, entry: BoardEntry | None) -> str | None:
        scores = [each for each in self._scores(player) if each.matches]
        if player in self._unlisted or not scores:
            return "is listed, but is closed or has no result that counts" if entry else None
        if entry is None:
            return "has no entry" if player in self._settled else None
        score = next((each for each in scores if each.matches == entry.matches_played), scores[-1])
        for name, shown, true in _figures(entry, score):
            if shown != true:
                return f"has {name} {shown}, but the results give {true}"
        rank = 1 + len(self._ratings) - bisect_right(self._ratings, score.skill.rating)
        if abs(entry.rank - rank) > len(self._later):  # each of them may have passed this one
            return f"has rank {entry.rank}, but the results give {rank}"
        return None


def _figures(entry: BoardEntry, score: Score) -> Iterator[tuple[str, float, float]]:
    yield "matchesPlayed", entry.matches_played, score.matches
    yield "rating", entry.rating, score.skill.rating
    yield "value", entry.value, score.value(Measure.RATING)
    yield "wins", entry.wins, score.wins
    yield "averagePoints", entry.average_points, score.value(Measure.AVERAGE_POINTS)
    yield "bestScore", entry.best_score, score.best_score
