"""The chances to win between these very players. The value network takes them for champions."""

from collections import defaultdict
from statistics import fmean
from typing import Final

import numpy as np

from domain.bots.model.model import Model, softmax
from domain.bots.model.network import Array, skill_network
from domain.game.position import Position
from domain.game.rules import DICE_AFTER_A_CLAIM, RuleSet

_TURNS: Final = 6  # of each seat, from its first. Each one that counts must be judged in training.
_USUAL_ACCURACY: Final = 70
_LEAST_CHANCE: Final = 1e-5


class Skill:
    """How well each seat has played so far, and what that makes of the chances to win."""

    def __init__(self, model: Model) -> None:
        self._model = model
        self._accuracies: defaultdict[int, list[float]] = defaultdict(list)

    def is_open(self, seat: int) -> bool:
        """Whether the seat's next turn still counts."""
        return len(self._accuracies[seat]) < _TURNS

    def add(self, seat: int, accuracy: float) -> None:
        """Takes the accuracy of the seat's next turn."""
        if self.is_open(seat):
            self._accuracies[seat].append(accuracy)

    def chances(self, position: Position) -> dict[int, float]:
        """By seat, for those still playing, at the start of a turn."""
        seats, features = self.features(position)
        chances = softmax(skill_network(self._model.weights, features))
        return dict(zip(seats, chances.tolist(), strict=True))

    def features(self, position: Position) -> tuple[list[int], Array]:
        """The seats still playing, and for each the inputs of the skill network."""
        worths = self._model.worths(position)
        seats = sorted(worths)
        scores = np.log([max(worths[seat].chance, _LEAST_CHANCE) for seat in seats])
        skills = {
            n: (fmean([_USUAL_ACCURACY, *self._accuracies[n]]) - _USUAL_ACCURACY) for n in seats
        }
        dice = {n: min(len(position.seats[n].dice) - DICE_AFTER_A_CLAIM, 12) for n in seats}
        features = []
        for seat, score in zip(seats, scores - scores.mean(), strict=True):
            rivals = [each for each in seats if each != seat]
            lead = position.seats[seat].points - max(position.seats[n].points for n in rivals)
            features.append(
                [
                    score,
                    worths[seat].lead / 10,
                    lead / 10,
                    dice[seat] / 5,
                    fmean(dice[each] for each in rivals) / 5,
                    skills[seat] / 15,
                    max(skills[each] for each in rivals) / 15,
                    len(self._accuracies[seat]) / _TURNS,
                    position.pile_size**0.5 / 2,
                    position.is_last_turn,
                    seat == position.active_seat,
                    position.rules is RuleSet.DESIGNER,
                    len(seats) - 2,
                ]
            )
        return seats, np.array(features)
