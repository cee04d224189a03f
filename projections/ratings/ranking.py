"""Reading pages and ranks of one leaderboard. Its statements are built once."""

from collections.abc import Collection
from functools import cached_property
from itertools import product
from typing import Any, Final, NamedTuple

from sqlalchemy import (
    ColumnCollection,
    ColumnElement,
    Connection,
    Executable,
    bindparam,
    func,
    literal,
    select,
    tuple_,
    union_all,
)

from domain.match.ids import PlayerId
from infra.database.microseconds import to_microseconds
from projections.ratings.leaderboard import Leaderboard, Score
from projections.ratings.score_tables import (
    BLOCK,
    CENSUS_TIERS,
    TIERS,
    WORST_KEY,
    ScoreTables,
    cohorts_of,
    tier_of,
)


class SortKey(NamedTuple):
    """A player's place in a board's order, best first. The id keeps tied players in one order."""

    key: int
    player: PlayerId


class Ranked(NamedTuple):
    """One row of a leaderboard. Tied players share a `rank`."""

    rank: int
    sort_key: SortKey
    score: Score


TOP: Final = SortKey(0, PlayerId(""))


class Ranking:
    """The queries of one leaderboard."""

    def __init__(self, tables: ScoreTables, board: Leaderboard) -> None:
        self._tables = tables
        self._board = board
        self._scores = tables.scores.c
        self._key = tables.keys[board.measure]
        self._cohorts = cohorts_of(board.filters)
        # Not as the column itself, or SQLite would scan a cohort to look up a few players.
        self._is_in_a_cohort = (self._scores.cohort + 0).in_(self._cohorts)
        self._tiers = [tier for tier in TIERS if tier >= tier_of(board.min_matches)]
        # The census knows no time, nor a minimum that cuts through a tier.
        census_tiers = [tier for tier in CENSUS_TIERS[board.measure] if tier >= board.min_matches]
        if board.filters.active_since:
            self._census_tiers, self._counted_tiers = [], self._tiers
        elif board.min_matches in census_tiers:
            self._census_tiers, self._counted_tiers = census_tiers, []
        else:
            self._census_tiers, self._counted_tiers = census_tiers, self._tiers[:1]

    def page(self, connection: Connection, after: SortKey, limit: int) -> list[Ranked]:
        """Up to `limit` rows that follow the key `after`."""
        rows = sorted(self._rows(connection, self._below, after, limit))[:limit]
        # Only the first value can have ties on the page before. From the second on, counting does.
        leaders = [
            n for n, (sort_key, _) in enumerate(rows) if not n or sort_key.key != rows[n - 1][0].key
        ]
        ranks = self.ranks(connection, [rows[n][0].player for n in leaders[:2]])
        page: list[Ranked] = []
        for n, (sort_key, score) in enumerate(rows):
            if sort_key.player in ranks:
                rank = ranks[sort_key.player]
            elif sort_key.key == page[-1].sort_key.key:
                rank = page[-1].rank
            else:
                rank = page[leaders[1]].rank + n - leaders[1]
            page.append(Ranked(rank, sort_key, score))
        return page

    def key_before(self, connection: Connection, player: PlayerId, gap: int) -> SortKey | None:
        """The `after` of a page with `gap` others above the player. None if they are unlisted."""
        query = select(self._key).where(
            *self._listed(self._scores), self._is_in_a_cohort, self._scores.player == player
        )
        key = connection.scalar(query)
        if key is None:
            return None
        above = sorted(self._rows(connection, self._above, SortKey(key, player), gap + 1))
        return above[-gap - 1][0] if len(above) > gap else TOP

    def ranks(self, connection: Connection, players: Collection[PlayerId]) -> dict[PlayerId, int]:
        """The rank of each of these players who is listed."""
        ranks, passed = {}, 0
        for player, in_census, since_last in connection.execute(
            self._ranks, {"players": list(players)}
        ):
            passed += since_last
            ranks[player] = 1 + int(in_census) + passed
        return ranks

    def size(self, connection: Connection, known: Ranked | None = None) -> int:
        """How many players are listed. Those before a `known` row need no second pass."""
        start, before = (
            (known.sort_key.key, known.rank - 1) if known and self._counted_tiers else (0, 0)
        )
        first, worst = literal(start), literal(WORST_KEY)
        in_census = self._in_census_before(worst) - self._in_census_before(first)
        return before + int(
            connection.scalar(select(in_census + self._counted_between(first, worst)))
        )

    def _rows(
        self, connection: Connection, query: Executable, sort_key: SortKey, limit: int
    ) -> list[tuple[SortKey, Score]]:
        rows = connection.execute(query, {**sort_key._asdict(), "limit": limit})
        return [(SortKey(key, player), Score(*score)) for key, player, *score in rows]

    @cached_property
    def _below(self) -> Executable:
        return self._nearest(upwards=False)

    @cached_property
    def _above(self) -> Executable:
        return self._nearest(upwards=True)

    def _nearest(self, *, upwards: bool) -> Executable:
        """The `limit` rows next to a sort key, merged from each tier of each cohort."""
        order = (self._key, self._scores.player)
        here, sort_key = tuple_(*order), tuple_(bindparam("key"), bindparam("player"))
        nearest = (
            select(*order, *self._tables.score_columns)
            .where(*self._listed(self._scores), here < sort_key if upwards else here > sort_key)
            .order_by(*(column.desc() if upwards else column for column in order))
            .limit(bindparam("limit"))
        )
        parts = (
            nearest.where(self._scores.tier == tier, self._scores.cohort == cohort)
            for tier, cohort in product(self._tiers, self._cohorts)
        )
        rows = union_all(*(select(part.subquery()) for part in parts)).subquery()
        merged = (column.desc() if upwards else column for column in rows.c[:2])
        return select(rows).order_by(*merged).limit(bindparam("limit"))

    @cached_property
    def _ranks(self) -> Executable:
        """For each player, best first: those before them in the census, and the others since the
        last player. So one pass over the others serves any number of players.
        """
        player = self._scores.player
        last_key = func.lag(self._key, 1, 0).over(order_by=(self._key, player))
        asked = select(player, self._key.label("key"), last_key.label("last_key")).where(
            *self._listed(self._scores), self._is_in_a_cohort, player.in_(bindparam("players"))
        )
        each = asked.subquery().c
        counts = self._in_census_before(each.key), self._counted_between(each.last_key, each.key)
        return select(each.player, *counts).order_by(each.key, each.last_key)

    def _listed(self, scores: ColumnCollection[str, Any]) -> list[ColumnElement[bool]]:
        """The conditions for being on the board, apart from the tier and the cohort."""
        scope, _, min_matches, filters = self._board
        conditions = [scores.scope == scope, scores.matches >= min_matches]
        if filters.active_since:
            conditions.append(scores.last_result >= to_microseconds(filters.active_since))
        return conditions

    def _in_census_before(self, key: ColumnElement[Any]) -> ColumnElement[Any]:
        """An SQL expression for the number of players with a better key in the census's tiers."""
        if not self._census_tiers:
            return literal(0)
        census = self._tables.census.c
        total = select(func.coalesce(func.sum(census.players), 0)).where(
            census.scope == self._board.scope,
            census.measure == self._board.measure.value,
            census.cohort.in_(self._cohorts),
            census.tier.in_(self._census_tiers),
        )
        block = key - key % BLOCK
        blocks = total.where(census.width == BLOCK, census.first_key < block)
        keys = total.where(census.width == 1, census.first_key >= block, census.first_key < key)
        return blocks.scalar_subquery() + keys.scalar_subquery()

    def _counted_between(
        self, first: ColumnElement[Any], end: ColumnElement[Any]
    ) -> ColumnElement[Any]:
        """An SQL expression that counts the other tiers' players in a range of keys, one by one."""
        if not self._counted_tiers:
            return literal(0)
        others = self._tables.scores.alias().c
        key = others[self._key.name]
        parts = others.tier.in_(self._counted_tiers), others.cohort.in_(self._cohorts)
        in_range = *parts, key >= first, key < end
        return select(func.count()).where(*self._listed(others), *in_range).scalar_subquery()
