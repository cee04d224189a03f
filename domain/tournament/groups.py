"""Pairing a Swiss round at tables of three or four.

That is no matching, and no quick method is sure to find the best. So it searches, by swaps.
"""

import math
import random
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations, islice, product
from typing import Final

from domain.match.ids import PlayerId
from domain.tournament.rounds import Pairing

_MOST_SWAPS: Final = 2000
_SWAPS_WEIGHED: Final = 150_000  # which bounds the work in a large field
_TABU: Final = 1, 4  # for how many swaps a player who has moved stays put
_TIGHTENINGS: Final = 3
_NEAR: Final = 24  # places in the ranking


def table_sizes(players: int, most: int) -> list[int]:
    """As few tables as seat everyone, as equal as can be: ten at tables of four sit 4, 3, 3."""
    tables = math.ceil(players / most)
    return [players // tables + (table < players % tables) for table in range(tables)]


def pair_groups(
    ranked: Sequence[PlayerId], met: Counter[frozenset[PlayerId]], most: int
) -> Pairing:
    """Seats the players in their order, and then swaps near ones to be rid of repeats."""
    places = iter(range(len(ranked)))
    in_order = [list(islice(places, size)) for size in table_sizes(len(ranked), most)]
    seating = _Seating(ranked, met, _with_fewest_repeats(_Seating(ranked, met, in_order)))
    seating.tighten()
    return Pairing(tuple(tuple(ranked[place] for place in table) for table in seating.copy()))


def _with_fewest_repeats(seating: "_Seating") -> list[list[int]]:
    """A tabu search: a player with a repeat makes the best swap, even if that is for the worse."""
    best, fewest = seating.copy(), seating.cost()
    rng = random.Random(0)
    frozen_until = [0] * seating.size
    for swap in range(min(_MOST_SWAPS, _SWAPS_WEIGHED // seating.size)):
        if not (repeaters := seating.repeaters()):
            break
        mover = rng.choice([each for each in repeaters if frozen_until[each] <= swap] or repeaters)
        choices = [each for each in seating.swaps_of(mover) if frozen_until[each[-1]] <= swap]
        if choices:
            other = min(choices)[-1]
            seating.swap(mover, other)
            frozen_until[mover] = frozen_until[other] = swap + 1 + rng.randint(*_TABU)
            if (cost := seating.cost()) < fewest:
                best, fewest = seating.copy(), cost
    return best


class _Seating:
    """Tables of players, who are known by their places in the ranking."""

    def __init__(
        self, ranked: Sequence[PlayerId], met: Counter[frozenset[PlayerId]], tables: list[list[int]]
    ) -> None:
        place = {player: number for number, player in enumerate(ranked)}
        self._met = [[0] * len(ranked) for _ in ranked]
        for pair, times in met.items():
            if pair <= place.keys():
                a, b = (place[player] for player in pair)
                self._met[a][b] = self._met[b][a] = times
        self.size, self._tables = len(ranked), tables
        self._table_of = {each: table for table in tables for each in table}

    def copy(self) -> list[list[int]]:
        return sorted(map(sorted, self._tables))

    def cost(self) -> tuple[int, int]:
        """The repeats, and then how far apart in the ranking the players of each table are."""
        repeats = sum(self._met[a][b] for table in self._tables for a, b in combinations(table, 2))
        return repeats, _spread(self._tables)

    def repeaters(self) -> list[int]:
        return [each for each, table in self._table_of.items() if self._repeats(each, table)]

    def swaps_of(self, mover: int) -> Iterator[tuple[int, int, int]]:
        """The possible swaps, as (change in repeats, distance, other player).

        All gains count alike, so that the nearest wins.
        """
        for other, theirs in self._table_of.items():
            if theirs is not self._table_of[mover]:
                yield max(self._change(mover, other), -1), abs(other - mover), other

    def tighten(self) -> None:
        """Makes each swap of near players that adds no repeat, and brings their tables closer."""
        for _, a in product(range(_TIGHTENINGS), range(self.size)):
            for b in range(a + 1, min(a + _NEAR, self.size)):
                tables = self._table_of[a], self._table_of[b]
                if tables[0] is not tables[1] and self._change(a, b) <= 0:
                    before = _spread(tables)
                    self.swap(a, b)
                    if _spread(tables) >= before:
                        self.swap(a, b)

    def swap(self, a: int, b: int) -> None:
        at = self._table_of
        at[a][at[a].index(a)], at[b][at[b].index(b)] = b, a
        at[a], at[b] = at[b], at[a]

    def _change(self, a: int, b: int) -> int:
        """How many more repeats there would be if these two swapped."""
        first, second = self._table_of[a], self._table_of[b]
        after = self._repeats(a, second) + self._repeats(b, first) - 2 * self._met[a][b]
        return after - self._repeats(a, first) - self._repeats(b, second)

    def _repeats(self, player: int, table: list[int]) -> int:
        return sum(map(self._met[player].__getitem__, table))


def _spread(tables: Iterable[list[int]]) -> int:
    return sum((a - b) ** 2 for table in tables for a, b in combinations(table, 2))
