"""Sorting results by what statistics and records can be narrowed to."""

from collections.abc import Iterable
from itertools import product
from typing import Final, NamedTuple

from domain.game.rules import MAX_PLAYERS, MIN_PLAYERS, GameLength, RuleSet
from projections.results.result import Result

_SIZES: Final = range(MIN_PLAYERS, MAX_PLAYERS + 1)
_VARIANTS: Final = list(product(RuleSet, GameLength, _SIZES, (False, True), (False, True)))
_NAME: Final = "{} {} {} {:d} {:d}"


class VariantFilter(NamedTuple):
    """Which results to count. None allows anything."""

    rules: RuleSet | None = None
    length: GameLength | None = None
    player_count: int | None = None
    is_rated: bool | None = None
    is_played_out: bool | None = None

    def variants(self) -> set[str]:
        """The names of the variants that fit."""
        return {_NAME.format(*each) for each in _VARIANTS if fits(each, self)}


def fits(values: Iterable[object], wanted: Iterable[object]) -> bool:
    """Whether each value is the one that is wanted, where any is."""
    return all(want in (None, value) for value, want in zip(values, wanted, strict=True))


def variant_of(result: Result) -> str:
    size = len(result.seats)
    return _NAME.format(result.rules, result.length, size, result.is_rated, result.is_played_out)
