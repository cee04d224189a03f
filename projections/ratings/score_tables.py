"""Every scope's scores, stored so that no page and no rank has to pass over other players.

A score has one `key` per measure, lowest for the best. Beside the scores stands a census: how many
players have each key, and each block of keys. A rank adds up the blocks before its own and the
keys before its own in that block. Both tables are split into tiers by the number of matches, and
into cohorts, so that a board's minimum and its filters leave out whole parts. A banned or erased
player's scores are in a cohort of their own, which no board shows and the census does not count.
"""

from bisect import bisect_right
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import Final, TypeAlias

from sqlalchemy import (
    BigInteger,
    Column,
    Connection,
    Double,
    Integer,
    Text,
    bindparam,
    delete,
    select,
)

from domain.match.ids import PlayerId
from infra.accounts.rows import IS_CLOSED
from infra.database.database import Database
from infra.database.sql import all_rows, upsert
from infra.database.tables import PLAIN_TEXT, accounts
from projections.projection import Tables
from projections.ratings.leaderboard import Filters, Measure, Score

TIERS: Final = (1, 5, 10, 25)
# Few win rates can go with one number of matches, so their census can afford a tier for each.
CENSUS_TIERS: Final = dict.fromkeys(Measure, TIERS) | {Measure.WIN_RATE: tuple(range(1, 101))}
BLOCK: Final = 128
WORST_KEY: Final = 2**31 - 1
_KEY_OF_ZERO: Final = 2**30

# A cohort is the sum of those that apply to a score, or else `UNLISTED`.
BOT: Final = 1
PROVISIONAL: Final = 2
UNLISTED: Final = 4

ScoreKey: TypeAlias = tuple[str, PlayerId]  # a scope, and a player
_Row: TypeAlias = tuple[str, int, Score]  # a scope, a cohort and a score

_ACCOUNTS: Final = select(accounts.c.id, IS_CLOSED, accounts.c.is_bot).where(
    accounts.c.id.in_(bindparam("players"))
)


def key_of(score: Score, measure: Measure) -> int:
    """The score's sort key for a measure. The best score has the lowest."""
    return _KEY_OF_ZERO - score.units(measure)


def tier_of(matches: int, tiers: Sequence[int] = TIERS) -> int:
    """The highest tier that this number of matches reaches."""
    return tiers[bisect_right(tiers, matches) - 1]


def cohorts_of(filters: Filters) -> list[int]:
    """The cohorts that a board shows."""
    left_out = BOT * (not filters.include_bots) + PROVISIONAL * (not filters.include_provisional)
    return [cohort for cohort in range(UNLISTED) if not cohort & left_out]


class ScoreTables:
    """The table of scores and its census, which are always changed together."""

    def __init__(self, database: Database, tables: Tables) -> None:
        self.scores = tables.table(
            "scores",
            Column("scope", Text, primary_key=True),
            Column("player", PLAIN_TEXT, primary_key=True),
            Column("cohort", Integer, nullable=False),
            Column("tier", Integer, nullable=False),
            Column("matches", Integer, nullable=False),
            Column("wins", Integer, nullable=False),
            Column("points", Integer, nullable=False),
            Column("best_score", Integer, nullable=False),
            Column("mean", Double, nullable=False),
            Column("deviation", Double, nullable=False),
            Column("win_streak", Integer, nullable=False),
            Column("longest_win_streak", Integer, nullable=False),
            Column("last_result", BigInteger, nullable=False),
            *(Column(f"{measure}_key", Integer, nullable=False) for measure in Measure),
        )
        self.census = tables.table(
            "census",
            Column("scope", Text, primary_key=True),
            Column("measure", Text, primary_key=True),
            Column("cohort", Integer, primary_key=True),
            Column("width", Integer, primary_key=True),  # 1 or BLOCK
            Column("tier", Integer, primary_key=True),
            Column("first_key", Integer, primary_key=True),
            Column("players", Integer, nullable=False),
            is_narrow=True,
        )
        scores = self.scores.c
        self.keys = {measure: scores[f"{measure}_key"] for measure in Measure}
        for measure, key in self.keys.items():
            # With `scope` first, SQLite would scan one of these to look up a few players.
            order = scores.tier, scores.cohort, scores.scope, key, scores.player
            tables.index(f"scores_by_{measure}", *order, scores.matches, scores.last_result)
        tables.index("scores_by_player", scores.player)
        self.score_columns = [scores[name] for name in Score._fields]
        self._rows = select(scores.scope, scores.player, scores.cohort, *self.score_columns).where(
            scores.scope.in_(bindparam("scopes")), scores.player.in_(bindparam("players"))
        )
        self._save = upsert(database, self.scores)
        self._delete = delete(self.scores).where(
            scores.scope == bindparam("scope"), scores.player == bindparam("player")
        )
        self._count = upsert(database, self.census, adding=["players"])

    def load(self, connection: Connection, keys: Collection[ScoreKey]) -> dict[ScoreKey, Score]:
        return {key: score for key, (_, _, score) in self._stored(connection, keys).items()}

    def scan(self, connection: Connection) -> Iterator[tuple[ScoreKey, Score]]:
        columns = self.scores.c.scope, self.scores.c.player, *self.score_columns
        return ((row[:2], Score(*row[2:])) for row in all_rows(connection, columns))

    def save(self, connection: Connection, values: Mapping[ScoreKey, Score]) -> None:
        """Saves scores, each in the cohort that its account gives now."""
        found = connection.execute(_ACCOUNTS, {"players": list({player for _, player in values})})
        kinds = {id: UNLISTED if is_closed else BOT * is_bot for id, is_closed, is_bot in found}
        rows, new = [], []
        for (scope, player), score in values.items():
            cohort = min(kinds.get(player, 0) + PROVISIONAL * score.skill.is_provisional, UNLISTED)
            new.append((scope, cohort, score))
            rows.append(
                {"scope": scope, "player": player, "cohort": cohort, "tier": tier_of(score.matches)}
                | score._asdict()
                | {key.name: key_of(score, measure) for measure, key in self.keys.items()}
            )
        self._update_census(connection, self._stored(connection, values).values(), new)
        connection.execute(self._save, rows)

    def delete(self, connection: Connection, keys: Collection[ScoreKey]) -> None:
        self._update_census(connection, self._stored(connection, keys).values(), [])
        connection.execute(self._delete, [{"scope": scope, "player": id} for scope, id in keys])

    def relist(self, connection: Connection, player: PlayerId) -> None:
        """Moves all of a player's scores into the cohorts that the account gives now."""
        scopes = select(self.scores.c.scope).where(self.scores.c.player == player)
        if keys := [(scope, player) for scope in connection.scalars(scopes)]:
            self.save(connection, self.load(connection, keys))

    def _stored(self, connection: Connection, keys: Collection[ScoreKey]) -> dict[ScoreKey, _Row]:
        scopes, players = (list(set(each)) for each in zip(*keys, strict=True))
        found = {
            (scope, player): (scope, cohort, Score(*score))
            for scope, player, cohort, *score in connection.execute(
                self._rows, {"scopes": scopes, "players": players}
            )
        }
        return {key: found[key] for key in keys if key in found}

    def _update_census(
        self, connection: Connection, old: Iterable[_Row], new: Iterable[_Row]
    ) -> None:
        changes = _census(new)
        changes.subtract(_census(old))
        names = self.census.c.keys()
        counts = [dict(zip(names, (*cell, n), strict=True)) for cell, n in changes.items() if n]
        if counts:
            connection.execute(self._count, counts)


def _census(rows: Iterable[_Row]) -> Counter[tuple[str, str, int, int, int, int]]:
    cells = []
    for scope, cohort, score in rows:
        for measure, tiers in CENSUS_TIERS.items() if cohort != UNLISTED else ():
            key, tier = key_of(score, measure), tier_of(score.matches, tiers)
            cells += [(scope, measure.value, cohort, n, tier, key - key % n) for n in (1, BLOCK)]
    return Counter(cells)
