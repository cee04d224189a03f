"""What a result does to its players' scores. An outside audit counts with it too."""

from collections.abc import Mapping, Sequence
from typing import TypeAlias

from domain.game.rules import MIN_PLAYERS
from domain.match.ids import PlayerId
from projections.ratings.leaderboard import Score
from projections.ratings.skill import DRAW, LOSS, WIN, Comparison, after_leaving, after_staying
from projections.results.result import Result, SeatResult

# Up to two opponents in the matches that a player has won alone. Two prove them for everyone.
Beaten: TypeAlias = list[PlayerId]


def rated_seats(result: Result) -> list[SeatResult]:
    """The seats that are rated among themselves: all but the no-shows. One alone is not rated."""
    seats = [seat for seat in result.seats if not seat.is_no_show]
    return seats if result.is_rated and len(seats) >= MIN_PLAYERS else []


class RatedResult:
    """The rated seats of a match, with whom each of their players had `beaten` before it."""

    def __init__(self, seats: Sequence[SeatResult], beaten: Mapping[PlayerId, Beaten]) -> None:
        self._seats = seats
        self._beaten = beaten
        self._opponents = [
            [
                (number, _outcome(seat, other), self._is_proven(other.player, seat.player))
                for number, other in enumerate(seats)
                if other is not seat
            ]
            for seat in seats
        ]

    def scores_after(self, scores: Sequence[Score], at: int) -> list[Score]:
        """The seats' scores on one board, with this result in them. `at` is in microseconds."""
        skills, after = [score.skill for score in scores], []
        for number, seat in enumerate(self._seats):
            comparisons = [
                Comparison(skills[other], outcome, is_proven)
                for other, outcome, is_proven in self._opponents[number]
            ]
            rate = after_leaving if seat.has_left else after_staying
            after.append(scores[number].after(seat, rate(skills[number], comparisons), at))
        return after

    def newly_beaten(self) -> dict[PlayerId, Beaten]:
        """What this result changes in `beaten`."""
        winner, second, *others = sorted(self._seats, key=lambda seat: seat.rank)
        old = self._beaten.get(winner.player, [])
        new = list(dict.fromkeys([*old, *(seat.player for seat in (second, *others))]))[:2]
        return {winner.player: new} if winner.rank < second.rank and new != old else {}

    def _is_proven(self, opponent: PlayerId, player: PlayerId) -> bool:
        return any(each != player for each in self._beaten.get(opponent, ()))


def _outcome(seat: SeatResult, other: SeatResult) -> float:
    return DRAW if seat.rank == other.rank else WIN if seat.rank < other.rank else LOSS
