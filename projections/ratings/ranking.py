"""Reading pages and ranks of one leaderboard. Its statements are built once."""

from collections.abc import Collection
from functools import cached_property
from typing import Any, Final, NamedTuple

from sqlalchemy import (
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
from projections.ratings.leaderboard import Leaderboard, Score
from projections.ratings.score_tables import (
    BLOCK,
    CENSUS_TIERS,
    TIERS,
    WORST_KEY,
    ScoreTables,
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
        query = select(self._key).where(*self._listed(), self._scores.player == player)
        key = connection.scalar(query)
        if key is None:
            return None
        above = sorted(self._rows(connection, self._above, SortKey(key, player), gap + 1))
        return above[-gap - 1][0] if len(above) > gap else TOP

    def ranks(self, connection: Connection, players: Collection[PlayerId]) -> dict[PlayerId, int]:
        """The rank of each of these players who is listed."""
        rows = connection.execute(self._ranks, {"players": list(players)})
        return {player: 1 + int(better) for player, better in rows}

    def size(self, connection: Connection) -> int:
        """How many players are listed."""
        return int(connection.scalar(select(self._players_before(literal(WORST_KEY)))) or 0)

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
        """The rows next to a sort key, `limit` from each tier."""
        order = (self._key, self._scores.player)
        here, sort_key = tuple_(*order), tuple_(bindparam("key"), bindparam("player"))
        nearest = (
            select(*order, *self._tables.score_columns)
            .where(*self._listed(), here < sort_key if upwards else here > sort_key)
            .order_by(*(column.desc() if upwards else column for column in order))
            .limit(bindparam("limit"))
        )
        tiers = [tier for tier in TIERS if tier >= tier_of(self._board.min_matches)]
        return union_all(
            *(select(nearest.where(self._scores.tier == tier).subquery()) for tier in tiers)
        )

    @cached_property
    def _ranks(self) -> Executable:
        return select(self._scores.player, self._players_before(self._key)).where(
            *self._listed(), self._scores.player.in_(bindparam("players"))
        )

    def _listed(self) -> list[ColumnElement[bool]]:
        scope, _, min_matches = self._board
        return [self._scores.scope == scope, self._scores.matches >= min_matches]

    def _players_before(self, key: ColumnElement[Any]) -> ColumnElement[Any]:
        """An SQL expression for the number of listed players with a better key."""
        scope, measure, min_matches = self._board
        census, tiers = self._tables.census.c, CENSUS_TIERS[measure]
        total = select(func.coalesce(func.sum(census.players), 0)).where(
            census.scope == scope,
            census.measure == measure.value,
            census.tier.in_([tier for tier in tiers if tier >= min_matches]),
        )
        block = key - key % BLOCK
        blocks = total.where(census.width == BLOCK, census.first_key < block)
        keys = total.where(census.width == 1, census.first_key >= block, census.first_key < key)
        count = blocks.scalar_subquery() + keys.scalar_subquery()
        if min_matches in tiers:
            return count
        # The minimum cuts through a tier, whose players must be counted one by one.
        others = self._tables.scores.alias().c
        rest = select(func.count()).where(
            others.scope == scope,
            others.tier == tier_of(min_matches),
            others[self._key.name] < key,
            others.matches >= min_matches,
        )
        return count + rest.scalar_subquery()
