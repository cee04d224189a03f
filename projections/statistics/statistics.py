"""The statistics projection: each finished match is summarised once, and added to the totals."""

from collections.abc import Collection, Mapping
from itertools import combinations, product
from typing import NamedTuple

from sqlalchemy import Connection

from domain.game.events import MatchFinished
from domain.game.rules import MAX_PLAYERS, MIN_PLAYERS, GameLength, RuleSet
from domain.match.events import MatchCreated
from domain.match.ids import MatchId, PlayerId
from infra.event_log import LoggedEntry
from infra.store import Store
from infra.visibility import hidden_among
from projections.ended_matches import entries_of_ended
from projections.projection import Projection, Tables
from projections.statistics.key_value_table import KeyValueTable
from projections.statistics.summary import SeatSummary, Summary, summarize
from projections.statistics.tallies import Career, MatchTally, Rivalry


class FinishedMatch(NamedTuple):
    """What one match adds to the statistics. `variant` names its rules, length and size."""

    match_id: MatchId
    variant: str
    summary: Summary
    ranks: Mapping[PlayerId, int]
    is_hidden: bool


class Statistics(Projection[FinishedMatch]):
    """The projection of careers, rivalries, each match's seats, and totals by variant."""

    name = "statistics"
    version = 2
    event_types = (MatchFinished,)
    batch_size = 20

    def __init__(self, store: Store, tables: Tables) -> None:
        super().__init__(store, tables)
        self._careers = KeyValueTable(store.database, tables, "careers", Career)
        self._rivalries = KeyValueTable(store.database, tables, "rivalries", Rivalry)
        self._seats = KeyValueTable(store.database, tables, "seat_summaries", list[SeatSummary])
        self._totals = KeyValueTable(store.database, tables, "match_totals", MatchTally)

    def prepare(self, logged: LoggedEntry) -> FinishedMatch:
        entries = entries_of_ended(self.store.log, logged)
        created, finished, summary = entries[0].event, logged.entry.event, summarize(entries)
        assert isinstance(created, MatchCreated) and isinstance(finished, MatchFinished) and summary
        variant = _variant(created.options.rules, created.options.length, len(summary.seats))
        ranks = {summary.seats[each.seat].player: each.rank for each in finished.standings}
        is_hidden = bool(hidden_among(self.store, [logged.match_id]))
        return FinishedMatch(logged.match_id, variant, summary, ranks, is_hidden)

    def apply(self, connection: Connection, prepared: FinishedMatch) -> None:
        match_id, variant, (seats, tally), ranks, is_hidden = prepared
        self._seats.save(connection, {match_id: seats})

        total = self._totals.load(connection, [variant]).get(variant, MatchTally())
        self._totals.save(connection, {variant: total.add(tally)})

        careers = self._careers.load(connection, ranks)
        for seat in seats:
            careers.setdefault(seat.player, Career()).add(seat.play, ranks[seat.player])
        self._careers.save(connection, careers)

        if not is_hidden:  # unlike the sums above, a rivalry names an opponent
            self._add_to_rivalries(connection, ranks)

    def _add_to_rivalries(self, connection: Connection, ranks: Mapping[PlayerId, int]) -> None:
        outcomes = {
            _pair(a, b): Rivalry(ranks[a] < ranks[b], ranks[a] > ranks[b], ranks[a] == ranks[b])
            for a, b in combinations(sorted(ranks), 2)
        }
        rivalries = self._rivalries.load(connection, outcomes)
        for pair, outcome in outcomes.items():
            rivalries.setdefault(pair, Rivalry()).add(outcome)
        self._rivalries.save(connection, rivalries)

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

    async def final_seats(self, match_ids: Collection[MatchId]) -> dict[MatchId, list[SeatSummary]]:
        """The seats' summaries of those matches that are finished and counted."""
        return await self.read(lambda db: self._seats.load(db, match_ids))

    async def totals(
        self, rules: RuleSet | None, length: GameLength | None, player_count: int | None
    ) -> MatchTally:
        """The sum over all finished matches that fit. None allows anything."""
        variants = product(
            [rules] if rules else RuleSet,
            [length] if length else GameLength,
            [player_count] if player_count else range(MIN_PLAYERS, MAX_PLAYERS + 1),
        )
        keys = [_variant(*variant) for variant in variants]
        total = MatchTally()
        for tally in (await self.read(lambda db: self._totals.load(db, keys))).values():
            total.add(tally)
        return total


def _variant(rules: RuleSet, length: GameLength, player_count: int) -> str:
    return f"{rules} {length} {player_count}"


def _pair(one: PlayerId, other: PlayerId) -> str:
    return " ".join(sorted((one, other)))
