"""Looking ahead in a small Swiss field, so that no pairing forces a repeat in a later round.

A schedule seats the players in all the remaining rounds without a repeat. It does not depend on
results, so any of its rounds is safe to play next. The search for one is bounded.
"""

import random
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations, islice
from typing import Final, TypeAlias

from domain.match.ids import PlayerId
from domain.tournament.rounds import Pairing

LARGEST_FIELD: Final = 64  # duels of 40 or more always have a way, by Dirac's theorem
_SCHEDULES_COMPARED: Final = 30
_ATTEMPTS: Final = 40
_STEPS_OF_AN_ATTEMPT: Final = 1500

# Players are known by their places in the ranking, and sets of them are bit masks.
_Seating: TypeAlias = tuple[tuple[int, ...], ...]  # a table of one is a bye


class _OutOfSteps(Exception):
    pass


def leaving_a_way(
    wanted: Pairing,
    scores: Mapping[PlayerId, float],
    met: Counter[frozenset[PlayerId]],
    byes: Counter[PlayerId],
    later_rounds: int,
) -> Pairing:
    """`wanted`, unless that forces a repeat which another pairing avoids. Then the nearest such.

    `scores` lists the players, the best first.
    """
    players = list(scores)
    if len(players) > LARGEST_FIELD or not wanted.tables:
        return wanted
    seating = tuple(tuple(map(players.index, t)) for t in (*wanted.tables, *zip(wanted.byes)))
    unmet = [
        sum(1 << place for place, b in enumerate(players) if b != a and not met[frozenset((a, b))])
        for a in players
    ]
    sat_out = [byes[player] for player in players]
    search = _Search(tuple(map(len, seating)))
    is_new = all(unmet[a] >> b & 1 for table in seating for a, b in combinations(table, 2))
    if is_new and any(True for _ in search.run(*_after(seating, unmet, sat_out), later_rounds)):
        return wanted
    safe = [
        each
        for schedule in islice(search.run(unmet, sat_out, later_rounds + 1), _SCHEDULES_COMPARED)
        for each in schedule
        if all(len(table) > 1 or sat_out[table[0]] == min(sat_out) for table in each)
    ]
    if not safe:
        return wanted
    best = sorted(map(sorted, min(safe, key=lambda each: _gaps(each, [*scores.values()]))))
    return Pairing(
        tuple(tuple(players[place] for place in table) for table in best if len(table) > 1),
        tuple(players[table[0]] for table in best if len(table) == 1),
    )


def _gaps(seating: _Seating, scores: Sequence[float]) -> tuple[float, int]:
    """The squares of the gaps in score, and then in rank. A bye counts as meeting the last."""
    tables = (table if len(table) > 1 else (*table, len(scores) - 1) for table in seating)
    pairs = [pair for table in tables for pair in combinations(table, 2)]
    in_score = sum((scores[a] - scores[b]) ** 2 for a, b in pairs)
    return round(in_score, 6), sum((a - b) ** 2 for a, b in pairs)


def _after(seating: _Seating, unmet: list[int], byes: list[int]) -> tuple[list[int], list[int]]:
    unmet, byes = unmet.copy(), byes.copy()
    for table in seating:
        mask = sum(1 << place for place in table)
        for place in table:
            unmet[place] &= ~mask
            byes[place] += len(table) == 1
    return unmet, byes


class _Search:
    """Backtracking in a random order, which starts afresh whenever it is stuck for long."""

    def __init__(self, sizes: tuple[int, ...]) -> None:
        self._sizes = tuple(size for size in sizes if size > 1)
        self._has_bye = 1 in sizes
        self._rng = random.Random(0)
        self._steps_left = 0

    def run(self, unmet: list[int], byes: list[int], rounds: int) -> Iterator[list[_Seating]]:
        """Schedules of so many rounds, not all of them different."""
        for _ in range(_ATTEMPTS):
            self._steps_left = _STEPS_OF_AN_ATTEMPT
            try:
                if (schedule := self._schedule(unmet, byes, rounds)) is None:
                    return
                yield schedule
            except _OutOfSteps:
                continue

    def _schedule(self, unmet: list[int], byes: list[int], rounds: int) -> list[_Seating] | None:
        if not rounds:
            return []
        needed = (rounds - self._has_bye) * (min(self._sizes) - 1)
        if any(mask.bit_count() < needed for mask in unmet):
            return None
        everyone = (1 << len(unmet)) - 1
        due = sum(1 << place for place, count in enumerate(byes) if count == min(byes))
        for bye in [((each,),) for each in self._shuffled(due)] if self._has_bye else [()]:
            left = everyone - sum(1 << place for (place,) in bye)
            for tables in self._seatings(unmet, left, self._sizes):
                seating = (*tables, *bye)
                rest = self._schedule(*_after(seating, unmet, byes), rounds - 1)
                if rest is not None:
                    return [seating, *rest]
        return None

    def _seatings(self, unmet: list[int], left: int, sizes: tuple[int, ...]) -> Iterator[_Seating]:
        """Every way to seat those `left`. The player with the fewest choices sits down first."""
        if not left:
            yield ()
            return
        first = min(_places(left), key=lambda place: (unmet[place] & left).bit_count())
        for size in dict.fromkeys(sizes):
            at = sizes.index(size)
            for table in self._tables(unmet, (first,), unmet[first] & left, size):
                others = left - sum(1 << place for place in table)
                for rest in self._seatings(unmet, others, sizes[:at] + sizes[at + 1 :]):
                    yield (table, *rest)

    def _tables(
        self, unmet: list[int], seated: tuple[int, ...], choices: int, size: int
    ) -> Iterator[tuple[int, ...]]:
        """Every way to fill a table from `choices`, who have met none of those `seated`."""
        self._steps_left -= 1
        if self._steps_left < 0:
            raise _OutOfSteps
        if len(seated) == size:
            yield seated
            return
        for place in self._shuffled(choices):
            choices &= ~(1 << place)
            yield from self._tables(unmet, (*seated, place), choices & unmet[place], size)

    def _shuffled(self, mask: int) -> list[int]:
        places = _places(mask)
        self._rng.shuffle(places)
        return places


def _places(mask: int) -> list[int]:
    return [place for place in range(mask.bit_length()) if mask >> place & 1]
