"""Estimating the chance to reach a total.

Each die is treated as if it had some throws of its own, more in a larger hand, and stopped when
it is unlikely to do better. The dice's numbers then add up independently.
"""

from functools import cache, lru_cache
from itertools import accumulate
from typing import Final, TypeAlias

from domain.bots.probability.pool import ONE, Pool, colors_in, count, size
from domain.bots.probability.suitability import SIDES
from domain.game.dice import NUMBER_ON, Color, Face
from domain.game.rules import RuleSet

_Spread: TypeAlias = tuple[float, ...]  # the chance of each total, from 0

_THROWS_PER_FURTHER_DIE: Final = 0.75
_MOST_THROWS: Final = 8.0
_BEST_SWAP: Final = Color.PINK
_NOTHING: Final[_Spread] = (1.0,)


def chance_to_reach(total: int, pool: Pool, rules: RuleSet) -> float:
    """The estimated chance that the numbers on these dice add up to at least `total`."""
    at_least = _at_least(pool, rules)
    return at_least[total] if total < len(at_least) else 0.0


@lru_cache(maxsize=4_000)
def _at_least(pool: Pool, rules: RuleSet) -> _Spread:
    further = size(pool) - 1.0
    if rules is RuleSet.DESIGNER:  # a swap earns a roll at no cost
        further += count(pool, Color.WHITE) / 2
    throws = min(1 + _THROWS_PER_FURTHER_DIE * max(further, 0), _MOST_THROWS)
    tails = accumulate(reversed(_spread(pool, throws, rules)))
    return tuple([min(tail, 1.0) for tail in tails])[::-1]


@lru_cache(maxsize=4_000)
def _spread(pool: Pool, throws: float, rules: RuleSet) -> _Spread:
    if not pool:
        return _NOTHING
    color = colors_in(pool)[-1]
    others, die = _spread(pool - ONE[color], throws, rules), _one_die(color, throws, rules)
    totals = [0.0] * (len(others) + max(die))
    for number, chance in die.items():
        for total, before in enumerate(others, start=number):
            totals[total] += chance * before
    return tuple(totals)


@cache
def _one_die(color: Color, throws: float, rules: RuleSet) -> dict[int, float]:
    """The chance of each number that the die ends on.

    A fraction in `throws` is the chance of one more throw.
    """
    again = min(throws - 1, 1.0)
    later = _one_die(color, max(throws - 1, 1.0), rules) if again else {0: 1.0}
    hoped_for = sum(number * chance for number, chance in later.items())
    sides = [side for side in SIDES[color] if side is not Face.REROLL]
    ends: dict[int, float] = {}

    def add(numbers: dict[int, float], weight: float) -> None:
        for number, chance in numbers.items():
            ends[number] = ends.get(number, 0.0) + weight * chance / len(sides)

    for side in sides:
        shown = NUMBER_ON.get(side, 0)
        if side is Face.ADJUST:
            shown = max(NUMBER_ON.get(other, 0) for other in sides)
        if side is Face.SWAP and rules is RuleSet.DESIGNER:
            add(_one_die(_BEST_SWAP, throws, rules), 1)
        elif side is Face.SKULL or shown >= hoped_for:
            add({shown: 1.0}, 1)
        else:
            add(later, again)
            add({shown: 1.0}, 1 - again)
    return ends
