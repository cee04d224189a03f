"""A throw's luck: the value after it, less the mean over all that it could have shown."""

import random
from typing import Final

from domain.analysis.roll_value import RollValue
from domain.analysis.throws import outcomes
from domain.game import moves
from domain.game.position import Position
from domain.game.supposing import suppose

_ROUNDS: Final = 5  # of six throws
_ROUNDS_FOR_A_CHANCE: Final = 21  # enough to list all throws of five white dice
_LARGE_HAND: Final = 9  # dice; more get a quarter of the rounds, which bounds the work
_ROUNDING: Final = 1e-9


class ThrowValues:
    """The values of what a roll or a reroll could show. `rng` must know nothing of what it did."""

    def __init__(
        self,
        position: Position,
        move: moves.Roll | moves.Reroll,
        values: RollValue,
        rng: random.Random,
        *,
        is_thorough: bool = False,
    ) -> None:
        self._value = values.after_a_throw_in(position)
        dice = [die.code for die in position.dice_to_throw]
        if isinstance(move, moves.Reroll):
            dice = [move.target]
        rounds = _ROUNDS_FOR_A_CHANCE if is_thorough else _ROUNDS
        throws, self.is_sampled = outcomes(
            dice, rounds // 4 if len(dice) > _LARGE_HAND else rounds, rng
        )
        self._possible = [(self._value(suppose(position, move, faces)), p) for faces, p in throws]
        self.mean = sum(value * chance for value, chance in self._possible)

    def luck_of(self, thrown: Position) -> float:
        return self._value(thrown) - self.mean

    def chance_of(self, thrown: Position, *, or_better: bool) -> float:
        """The chance of a throw as good as this one or better, or else as bad or worse."""
        actual, sign = self._value(thrown), 1 if or_better else -1
        chance = sum(p for value, p in self._possible if sign * (value - actual) > -_ROUNDING)
        if self.is_sampled:  # the real throw counts too, so that the chance is never 0
            chance = (chance * len(self._possible) + 1) / (len(self._possible) + 1)
        return min(chance, 1.0)
