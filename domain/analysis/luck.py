"""The luck of a throw or a draw: the worth after it, less the mean over all that could come."""

import random
from typing import Final

from msgspec.structs import replace

from domain.analysis.roll_value import RollValue
from domain.analysis.throws import outcomes
from domain.bots.champion.closing import best_ending
from domain.bots.model.model import Model, Worth, mean_worth
from domain.game import moves
from domain.game.deck import next_cards
from domain.game.position import Position
from domain.game.rules import Phase
from domain.game.supposing import suppose

_ROUNDS: Final = 5  # of six throws
_ROUNDS_FOR_A_CHANCE: Final = 21  # enough to list all throws of five white dice
_LARGE_HAND: Final = 9  # dice; more get a quarter of the rounds, which bounds the work


class ThrowValues:
    """The worth of what a roll or a reroll could show. `rng` must know nothing of what it did."""

    def __init__(
        self,
        position: Position,
        move: moves.Roll | moves.Reroll,
        model: Model,
        rng: random.Random,
        *,
        is_thorough: bool = False,
    ) -> None:
        self.worth_of = RollValue(position, model).after_a_throw()
        self.dice = [die.code for die in position.dice_to_throw]
        if isinstance(move, moves.Reroll):
            self.dice = [move.target]
        rounds = _ROUNDS_FOR_A_CHANCE if is_thorough else _ROUNDS
        throws, self.is_sampled = outcomes(
            self.dice, rounds // 4 if len(self.dice) > _LARGE_HAND else rounds, rng
        )
        self._possible = [(self.worth_of(suppose(position, move, each)), p) for each, p in throws]
        self.mean = mean_worth(self._possible)

    def chance_of(self, thrown: Position, *, or_better: bool) -> float:
        """The chance of a throw as good as this one or better, or else as bad or worse."""
        actual, sign = self.worth_of(thrown).utility, 1 if or_better else -1
        chance = sum(p for worth, p in self._possible if sign * (worth.utility - actual) >= 0)
        if self.is_sampled:  # the real throw counts too, so that the chance is never 0
            chance = (chance * len(self._possible) + 1) / (len(self._possible) + 1)
        return min(chance, 1.0)


def luck_of_the_draw(before: Position, after: Position, model: Model) -> float:
    """The points that the card drawn between two positions gave to the seat on turn."""
    [drawn] = set(after.displayed) - set(before.displayed)
    cards = next_cards(before)
    tables = [
        replace(after, top_row=tuple(card if each == drawn else each for each in after.top_row))
        for card in cards
    ]
    if after.phase is Phase.ROLLING:
        worths: list[Worth] = model.worths_to(after.mover, tables)
    else:
        worths = [best_ending(table, model).worth for table in tables]
    return worths[cards.index(drawn)].lead - sum(worth.lead for worth in worths) / len(cards)
