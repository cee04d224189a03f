"""Teaching the odds network the estimated chance of each card, which it then gives far sooner."""

from collections.abc import Iterator
from concurrent.futures import Executor
from functools import partial
from itertools import product
from typing import Final

import autograd.numpy as anp
import numpy as np

from ciub.training.descent import descend, first_weights
from ciub.training.matches import remember_all_chances
from domain.bots.model.encoding import CARD_NUMBERS
from domain.bots.model.features import HORIZONS, hand_features
from domain.bots.model.network import Array, Weights, odds_network
from domain.bots.probability.estimate import card_chance
from domain.bots.probability.pool import ONE, Pool, counts, size
from domain.game.cards import CardCode
from domain.game.dice import COLORS, DIE_KINDS
from domain.game.rules import RuleSet

_FEWEST_DICE: Final = 4
_ONE_LARGE_HAND_IN: Final = 23
_UNITS: Final = 112
_BATCH: Final = 256
_RATES: Final = (5e-3, 2e-3, 5e-4)


def learn_odds(pool: Executor, most_dice: int, steps: int, rng: np.random.Generator) -> Weights:
    """Fits the network to every hand of up to `most_dice`, and to some larger ones."""
    lessons = [_lesson(pool, rules, most_dice) for rules in RuleSet]
    inputs, chances, sizes = map(np.concatenate, zip(*lessons, strict=True))
    # Most hands are large, but most play is with small ones: each size counts alike.
    sizes = np.minimum(sizes, most_dice + 1)
    shares = np.cumsum(1 / np.bincount(sizes)[sizes])

    def loss(weights: Weights) -> Array:
        batch = np.searchsorted(shares, rng.uniform(0, shares[-1], _BATCH))
        log_odds = odds_network(weights, inputs[batch])
        return anp.mean(anp.logaddexp(0, log_odds) - chances[batch] * log_odds)  # type: ignore[no-any-return]

    layers = {"hands": (inputs.shape[1], _UNITS), "hidden": (_UNITS, _UNITS)}
    layers["out"] = _UNITS, chances.shape[1]
    shapes: dict[str, tuple[int, ...]] = {f"odds.{name}": each for name, each in layers.items()}
    shapes |= {f"odds.{name}.bias": each[1:] for name, each in layers.items()}
    weights = first_weights(shapes, rng)
    for rate in _RATES:
        weights = descend(loss, weights, steps // len(_RATES), rate)
    return weights


def _lesson(pool: Executor, rules: RuleSet, most_dice: int) -> tuple[Array, Array, Array]:
    """For each hand: the network's inputs, the chances to learn, and its size."""
    hands = list(_hands(most_dice))
    place = {hand: number for number, hand in enumerate(hands)}
    larger = np.array([[place.get(h + one, place[h]) for one in ONE.values()] for h in hands])
    chances = [np.array(list(pool.map(partial(_chances, hands, rules), CARD_NUMBERS)), "f").T]
    while len(chances) < HORIZONS:
        chances.append(chances[-1][larger].max(axis=1))
    dice = np.array(list(map(counts, hands)))
    inputs = hand_features(dice, np.full(len(hands), rules is RuleSet.DESIGNER))
    return inputs, np.hstack(chances), dice.sum(axis=1)


def _hands(most_dice: int) -> Iterator[Pool]:
    for place, numbers in enumerate(product(*(range(DIE_KINDS[c].limit + 1) for c in COLORS))):
        hand = sum(number * ONE[color] for number, color in zip(numbers, COLORS, strict=True))
        is_sampled = place % _ONE_LARGE_HAND_IN == 0 and size(hand) <= 2 * most_dice
        if size(hand) >= _FEWEST_DICE and (size(hand) <= most_dice or is_sampled):
            yield hand


def _chances(hands: list[Pool], rules: RuleSet, card: CardCode) -> list[float]:
    remember_all_chances()
    return [card_chance(card, hand, rules) for hand in hands]
