"""Asking the model how positions will end."""

from collections.abc import Iterable, Sequence
from functools import cache
from importlib.resources import files
from typing import IO, Final, NamedTuple, Self

import numpy as np
from threadpoolctl import ThreadpoolController

from domain.bots.model import encoding
from domain.bots.model.encoding import Row, Skill, encode
from domain.bots.model.features import features_of
from domain.bots.model.network import Array, Weights, value_network
from domain.game.position import Position
from domain.game.scoring import standings

WEIGHTS: Final = files("domain.bots.model") / "weights.npz"
SKILLED: Final = "skilled."  # begins the names of the value network's second set of weights

_POINTS_IN_A_SCORE: Final = 5
# Points decide between moves once the winner is all but certain, and they steady the chances.
_CHANCE_FOR_A_POINT: Final = 0.005
_DIGITS: Final = 9  # beyond these, processors and batches differ


class Worth(NamedTuple):
    """A seat's chance to win, and the points by which it can expect to beat its average rival."""

    chance: float
    lead: float

    @property
    def utility(self) -> float:
        """The one figure by which moves are compared."""
        return round(self.chance + _CHANCE_FOR_A_POINT * self.lead, _DIGITS)


def mean_worth(outcomes: Iterable[tuple[Worth, float]]) -> Worth:
    """The expectation of worths, each with its probability."""
    weighted = [(worth.chance * share, worth.lead * share) for worth, share in outcomes]
    return Worth(*map(sum, zip(*weighted, strict=True)))


class Model:
    """The networks with one set of weights. Without `skills`, it takes all seats for champions."""

    def __init__(self, weights: Weights, skills: Sequence[Skill] = ()) -> None:
        self.weights = weights
        self._skills = skills

    @classmethod
    def read(cls, file: IO[bytes]) -> Self:
        return cls({name: array.astype(np.float64) for name, array in np.load(file).items()})

    def between(self, skills: Sequence[Skill]) -> Self:
        """The model of how a match goes on between players of these skills, by seat."""
        skilled = {
            name.removeprefix(SKILLED): array
            for name, array in self.weights.items()
            if name.startswith(SKILLED)
        }
        return type(self)({**self.weights, **skilled}, skills)

    def judge(self, rows: Sequence[Row]) -> list[list[Worth]]:
        """For each row, the worth to each of its seats. All rows have equally many."""
        array = np.array(rows, np.int16)
        # Threads gain nothing on such small matrices, and would spin on the server's other cores.
        with _thread_pools().limit(limits=1, user_api="blas"):
            scores = value_network(self.weights, features_of(array, self.weights))
        chances, leads = softmax(scores[..., 0]).T.tolist(), leads_from(scores, array).T.tolist()
        return [list(map(Worth, *each)) for each in zip(chances, leads, strict=True)]

    def worths(self, position: Position) -> dict[int, Worth]:
        """By seat, for those still playing. The game is over, or the active seat is yet to roll."""
        if position.is_over:
            return final_worths(position)
        row, seats = encode(position, self._skills)
        return dict(zip(seats, self.judge([row])[0], strict=True))

    def worths_to(self, seat: int, positions: Sequence[Position]) -> list[Worth]:
        """One seat's worth in each of some positions whose active seat is yet to roll."""
        encoded = [encode(position, self._skills) for position in positions]
        judged = self.judge([each.row for each in encoded])
        return [w[each.seats.index(seat)] for each, w in zip(encoded, judged, strict=True)]


@cache
def trained_model() -> Model:
    """The model whose weights come with the package."""
    with WEIGHTS.open("rb") as file:
        return Model.read(file)


def final_worths(position: Position) -> dict[int, Worth]:
    """The result of a finished game, for the seats that stayed. Equal winners share the win."""
    stayed = [each for each in standings(position) if each.seat not in position.departed]
    winners = sum(each.rank == 1 for each in stayed)
    total, rivals = sum(each.points for each in stayed), max(len(stayed) - 1, 1)
    return {
        each.seat: Worth((each.rank == 1) / winners, each.points - (total - each.points) / rivals)
        for each in stayed
    }


def softmax(scores: Array) -> Array:
    """The chances to win, from each seat's score. The seats are the first axis."""
    odds: Array = np.exp(scores - scores.max(axis=0))
    return odds / odds.sum(axis=0)  # type: ignore[no-any-return]


def leads_from(scores: Array, rows: Array) -> Array:
    """The expected final leads, by seat and position, from what the value network returns."""
    so_far = rows[:, encoding.SEATS][:, encoding.POINTS :: encoding.SEAT_WIDTH].T
    points: Array = scores[..., 1] * _POINTS_IN_A_SCORE + so_far
    return points - (points.sum(axis=0) - points) / (len(so_far) - 1)  # type: ignore[no-any-return]


_thread_pools: Final = cache(ThreadpoolController)
