"""What a throw could have shown."""

import math
import random
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import combinations_with_replacement, groupby, product
from typing import NamedTuple, TypeAlias

from domain.game.dice import COLOR_OF, DieCode, Face, sides_of

Throw: TypeAlias = Mapping[DieCode, Face]


class Outcomes(NamedTuple):
    """Throws with their chances, which add up to 1: all that there are, or a sample."""

    throws: list[tuple[Throw, float]]
    is_sampled: bool


def outcomes(dice: Sequence[DieCode], rounds: int, rng: random.Random) -> Outcomes:
    """All distinct throws of dice in dice order, or else a sample of six in each round.

    In a round, every die shows each of its sides once. That takes out much of the noise, and any
    mean over the sample is still a true expectation, on average.
    """
    if math.prod(map(_ways, _by_color(dice))) <= 6 * rounds:
        return Outcomes(all_throws(dice), False)
    sample: list[tuple[Throw, float]] = []
    for _ in range(rounds):
        for faces in zip(*(rng.sample(sides_of(die), 6) for die in dice), strict=True):
            sample.append((dict(zip(dice, faces, strict=True)), 1 / (6 * rounds)))
    return Outcomes(sample, True)


def all_throws(dice: Sequence[DieCode]) -> list[tuple[Throw, float]]:
    return [_joined(parts) for parts in product(*map(_throws_of_a_color, _by_color(dice)))]


def _by_color(dice: Sequence[DieCode]) -> list[list[DieCode]]:
    return [list(alike) for _, alike in groupby(dice, key=COLOR_OF.__getitem__)]


def _ways(alike: Sequence[DieCode]) -> int:
    return math.comb(len(set(sides_of(alike[0]))) + len(alike) - 1, len(alike))


def _throws_of_a_color(alike: Sequence[DieCode]) -> list[tuple[Throw, float]]:
    """The throws of dice of one colour, in which it does not matter which die shows what."""
    sides = Counter(sides_of(alike[0]))
    throws: list[tuple[Throw, float]] = []
    for faces in combinations_with_replacement(sides, len(alike)):
        chance = float(math.factorial(len(alike)))
        for face, times in Counter(faces).items():
            chance *= (sides[face] / 6) ** times / math.factorial(times)
        throws.append((dict(zip(alike, faces, strict=True)), chance))
    return throws


def _joined(parts: Sequence[tuple[Throw, float]]) -> tuple[Throw, float]:
    throw = {die: face for part, _ in parts for die, face in part.items()}
    return throw, math.prod(chance for _, chance in parts)
