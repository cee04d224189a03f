"""The statistics projection: the sums over all results that count."""

from collections.abc import Collection, Iterator
from datetime import UTC, date, timedelta
from itertools import combinations
from operator import add

from sqlalchemy import Connection

from domain.match.ids import PlayerId
from infra.store import Store
from projections.projection import Tables
from projections.results.figures import Figures
from projections.results.key_value_table import KeyValueTable
from projections.results.result import Result
from projections.results.result_projection import ResultProjection
from projections.results.results import StoredResult
from projections.results.tallies import Career, Counts, MatchTally, Rivalry, total_of
from projections.results.variants import VariantFilter, variant_of


class Statistics(ResultProjection):
    """The projection of careers, rivalries, and each variant's totals by day, month and in all."""

    name = "statistics"
    version = 3

    def __init__(self, store: Store, tables: Tables) -> None:
        super().__init__(store, tables)
        database = store.database
        self._careers = KeyValueTable[PlayerId, Career](database, tables, "careers", Career)
        self._rivalries = KeyValueTable[str, Rivalry](database, tables, "rivalries", Rivalry)
        self._totals = KeyValueTable[str, Counts](database, tables, "totals", Counts)
        self.keyed_tables = self._rivalries, self._careers, self._totals

    def count(self, stored: StoredResult, figures: Figures) -> None:
        self._add_to_totals(stored, figures)
        careers = figures.load(self._careers, stored.result.players)
        for seat, summary in zip(stored.result.seats, stored.seats, strict=True):
            careers.setdefault(seat.player, Career()).add(summary.play, seat.rank)
        figures.save(self._careers, careers)
        if not stored.is_hidden:  # unlike the sums above, a rivalry names an opponent
            self._add_to_rivalries(stored.result, figures)

    def _add_to_totals(self, stored: StoredResult, figures: Figures) -> None:
        day, variant = stored.result.at.astimezone(UTC).date(), variant_of(stored.result)
        keys = [f"{span}/{variant}" for span in ("all", _month(day), _day(day))]
        old, more = figures.load(self._totals, keys), stored.counts
        new = {key: list(map(add, old[key], more)) if key in old else more for key in keys}
        figures.save(self._totals, new)

    def _add_to_rivalries(self, result: Result, figures: Figures) -> None:
        ranks = sorted((seat.player, seat.rank) for seat in result.seats)
        outcomes = {
            _pair(one, other): Rivalry(mine < theirs, mine > theirs, mine == theirs)
            for (one, mine), (other, theirs) in combinations(ranks, 2)
        }
        rivalries = figures.load(self._rivalries, outcomes)
        for pair, outcome in outcomes.items():
            rivalries.setdefault(pair, Rivalry()).add(outcome)
        figures.save(self._rivalries, rivalries)

    async def careers(self, players: Collection[PlayerId]) -> dict[PlayerId, Career]:
        return await self.read(lambda db: self._careers.load(db, players))

    async def rivalries(
        self, pairs: Collection[tuple[PlayerId, PlayerId]]
    ) -> dict[tuple[PlayerId, PlayerId], Rivalry]:
        """The rivalry of each pair, as the first of the pair sees it."""
        keys = {_pair(*pair) for pair in pairs}
        stored = await self.read(lambda db: self._rivalries.load(db, keys))
        found = {}
        for one, other in pairs:
            seen = stored.get(_pair(one, other), Rivalry())
            found[one, other] = (
                seen if one < other else Rivalry(seen.behind, seen.ahead, seen.level)
            )
        return found

    async def totals(self, wanted: VariantFilter, first: date, end: date) -> MatchTally:
        """The sum over the results that fit, from the day `first` up to the day before `end`."""
        variants = wanted.variants()

        def query(connection: Connection) -> MatchTally:
            return total_of(
                counts
                for keys in _ranges(first, end)
                for key, counts in self._totals.between(connection, *keys)
                if key.partition("/")[2] in variants
            )

        return await self.read(query)


def _ranges(first: date, end: date) -> Iterator[tuple[str, str]]:
    """The ranges of keys that cover these days once: whole months, and the days around them."""
    last_month = end.replace(day=1)
    if (first, end) == (date.min, date.max):
        yield "all/", "all0"
    elif first >= last_month:
        yield _day(first), _day(end)
    else:
        first_month = (first.replace(day=28) + timedelta(days=4)).replace(day=1)
        yield _day(first), _day(first_month)
        yield _month(first_month), _month(last_month)
        yield _day(last_month), _day(end)


def _day(day: date) -> str:
    return f"day {day}"


def _month(day: date) -> str:
    return f"month {day.isoformat()[:7]}"


def _pair(one: PlayerId, other: PlayerId) -> str:
    return " ".join(sorted((one, other)))
