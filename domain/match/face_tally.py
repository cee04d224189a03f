"""Counting thrown faces, and asking whether fair dice would give such counts."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Final

from domain.game.dice import COLOR_OF, DIE_KINDS, Color, Face
from domain.game.events import DiceRolled, DieRerolled
from domain.match.events import Event
from domain.value import Value

# The usual condition for Pearson's test: each face is expected at least five times.
MIN_THROWS: Final = 30


class ColorFrequencies(Value, frozen=True):
    """How often each face of one colour came up, with Pearson's test of those counts.

    `chi_squared` and `p_value` are None below `MIN_THROWS`.
    """

    color: Color
    throws: int
    observed: Mapping[Face, int]
    expected: Mapping[Face, float]
    degrees_of_freedom: int
    chi_squared: float | None
    p_value: float | None


class FaceTally:
    """Counts the faces that rolls and rerolls landed on, by colour."""

    def __init__(self, counts: Mapping[tuple[Color, Face], int] | None = None) -> None:
        self.counts = Counter(counts or {})

    def add(self, events: Iterable[Event]) -> None:
        for event in events:
            if isinstance(event, DiceRolled):
                self.counts.update((COLOR_OF[each.die], each.face) for each in event.dice)
            elif isinstance(event, DieRerolled):
                self.counts[COLOR_OF[event.target], event.face] += 1

    def frequencies(self, color: Color) -> ColorFrequencies:
        sides = DIE_KINDS[color].sides
        observed = {face: self.counts[color, face] for face in sides}
        throws = sum(observed.values())
        expected = {face: throws * sides.count(face) / len(sides) for face in observed}
        freedom = len(observed) - 1
        if throws < MIN_THROWS:
            return ColorFrequencies(color, throws, observed, expected, freedom, None, None)
        statistic = sum((observed[face] - due) ** 2 / due for face, due in expected.items())
        p_value = chi_squared_tail(statistic, freedom)
        return ColorFrequencies(color, throws, observed, expected, freedom, statistic, p_value)


def chi_squared_tail(statistic: float, freedom: int) -> float:
    """The chance that a chi-squared value is at least `statistic`.

    It uses the recurrence of the upper incomplete gamma function.
    """
    half = statistic / 2
    if freedom == 1:
        return math.erfc(math.sqrt(half))
    if freedom == 2:
        return math.exp(-half)
    step = math.pow(half, freedom / 2 - 1) * math.exp(-half) / math.gamma(freedom / 2)
    return chi_squared_tail(statistic, freedom - 2) + step
