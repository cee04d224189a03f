"""Every scope's scores, stored so that no page and no rank has to pass over other players.

A score has one `key` per measure, lowest for the best. Beside the scores stands a census: how many
players have each key, and each block of keys. A rank adds up the blocks before its own and the
keys before its own in that block. Both tables are split into tiers by the number of matches, so
that a board with a minimum of matches can leave out whole tiers. A banned or erased player's
scores are in a tier of their own, which no board shows and the census does not count.
"""

from bisect import bisect_right
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from typing import Final, NamedTuple, TypeAlias

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Connection,
    Double,
    Integer,
    Text,
    bindparam,
    select,
)

from domain.match.ids import PlayerId
from infra.database.database import Database
from infra.database.sql import PLAIN_TEXT, upsert
from projections.projection import Tables
from projections.ratings.leaderboard import Measure, Score

TIERS: Final = (1, 5, 10, 25)
UNLISTED: Final = 0
# Few win rates can go with one number of matches, so their census can afford a tier for each.
CENSUS_TIERS: Final = dict.fromkeys(Measure, TIERS) | {Measure.WIN_RATE: tuple(range(1, 101))}
BLOCK: Final = 128
WORST_KEY: Final = 2**31 - 1
_KEY_OF_ZERO: Final = 2**30


class Listing(NamedTuple):
    """What the boards know of an account. All of a player's rows have the same."""

    is_listed: bool = True
    is_bot: bool = False


class ScoreRow(NamedTuple):
    """A score, with what a board's filters look at. `last_result` is in microseconds."""

    score: Score = Score()
    last_result: int = 0
    listing: Listing = Listing()


ScoreRows: TypeAlias = Mapping[tuple[str, PlayerId], ScoreRow]


def key_of(score: Score, measure: Measure) -> int:
    """The score's sort key for a measure. The best score has the lowest."""
    return _KEY_OF_ZERO - score.units(measure)


def tier_of(matches: int, tiers: Sequence[int] = TIERS) -> int:
    """The highest tier that this number of matches reaches."""
    return tiers[bisect_right(tiers, matches) - 1]


class ScoreTables:
    """The table of scores and its census, which are always changed together."""

    def __init__(self, database: Database, tables: Tables) -> None:
        self.scores = tables.table(
            "scores",
            Column("scope", Text, primary_key=True),
            Column("player", PLAIN_TEXT, primary_key=True),
            Column("tier", Integer, nullable=False),
            Column("matches", Integer, nullable=False),
            Column("wins", Integer, nullable=False),
            Column("points", Integer, nullable=False),
            Column("best_score", Integer, nullable=False),
            Column("mean", Double, nullable=False),
            Column("deviation", Double, nullable=False),
            Column("last_result", BigInteger, nullable=False),
            Column("is_bot", Boolean, nullable=False),
            *(Column(f"{measure}_key", Integer, nullable=False) for measure in Measure),
        )
        self.census = tables.table(
            "score_census",
            Column("scope", Text, primary_key=True),
            Column("measure", Text, primary_key=True),
            Column("tier", Integer, primary_key=True),
            Column("width", Integer, primary_key=True),  # 1 or BLOCK
            Column("first_key", Integer, primary_key=True),
            Column("players", Integer, nullable=False),
        )
        scores = self.scores.c
        self.keys = {measure: scores[f"{measure}_key"] for measure in Measure}
        for measure, key in self.keys.items():
            # With `scope` first, SQLite would scan one of these to look up a few players.
            order = scores.tier, scores.scope, key, scores.player
            filtered = scores.matches, scores.is_bot, scores.deviation, scores.last_result
            tables.index(f"scores_by_{measure}", *order, *filtered)
        tables.index("scores_by_player", scores.player)
        self.score_columns = [scores[name] for name in Score._fields]
        self._scores_of = select(scores.player, *self.score_columns).where(
            scores.scope == bindparam("scope"), scores.player.in_(bindparam("players"))
        )
        details = scores.last_result, scores.tier != UNLISTED, scores.is_bot
        self._rows_of = select(scores.scope, scores.player, *details, *self.score_columns).where(
            scores.player.in_(bindparam("players"))
        )
        self._rows_in = self._rows_of.where(scores.scope.in_(bindparam("scopes")))
        self._save = upsert(database, self.scores)
        self._count = upsert(database, self.census, adding=["players"])

    def scores_of(
        self, connection: Connection, scope: str, players: Collection[PlayerId]
    ) -> dict[PlayerId, Score]:
        """It needs only the columns of version 1, so it answers while those are rebuilt."""
        rows = connection.execute(self._scores_of, {"scope": scope, "players": list(players)})
        return {player: Score(*score) for player, *score in rows}

    def load(
        self, connection: Connection, scopes: Collection[str] | None, players: Collection[PlayerId]
    ) -> ScoreRows:
        """The players' rows in these scopes, or in all."""
        wanted = {"players": list(players), "scopes": list(scopes or ())}
        rows = connection.execute(self._rows_of if scopes is None else self._rows_in, wanted)
        return {
            (scope, player): ScoreRow(Score(*score), last_result, Listing(is_listed, is_bot))
            for scope, player, last_result, is_listed, is_bot, *score in rows
        }

    def replace(self, connection: Connection, old: ScoreRows, new: ScoreRows) -> None:
        """Saves the `new` rows, and updates the census.

        `old` holds what the tables have for the keys of `new`.
        """
        rows = [
            {"scope": scope, "player": player, "last_result": last_result, **score._asdict()}
            | {"tier": tier_of(score.matches) if is_listed else UNLISTED, "is_bot": is_bot}
            | {key.name: key_of(score, measure) for measure, key in self.keys.items()}
            for (scope, player), (score, last_result, (is_listed, is_bot)) in new.items()
        ]
        if rows:
            connection.execute(self._save, rows)
        changes = _census(new)
        changes.subtract(_census(old))
        names = self.census.c.keys()
        counts = [dict(zip(names, (*cell, n), strict=True)) for cell, n in changes.items() if n]
        if counts:
            connection.execute(self._count, counts)


def _census(rows: ScoreRows) -> Counter[tuple[str, str, int, int, int]]:
    cells = []
    for (scope, _), (score, _, listing) in rows.items():
        for measure, tiers in CENSUS_TIERS.items() if listing.is_listed else ():
            key, tier = key_of(score, measure), tier_of(score.matches, tiers)
            cells += [(scope, measure.value, tier, n, key - key % n) for n in (1, BLOCK)]
    return Counter(cells)
