"""The ratings projection, which counts each rated result once, in the order of the log."""

from collections.abc import Collection
from contextlib import suppress
from datetime import datetime
from functools import lru_cache, partial
from typing import Any, Final, NamedTuple

from sqlalchemy import (
    Column,
    Connection,
    Double,
    Integer,
    Row,
    Text,
    bindparam,
    case,
    exists,
    func,
    insert,
    select,
)

from domain.game.events import MatchFinished
from domain.match.ids import MatchId, PlayerId
from infra.database.microseconds import to_microseconds
from infra.database.tables import UtcDateTime, damaged_matches
from infra.errors import StorageUnavailable
from infra.event_log import LoggedEntry
from infra.moderation.acts import SUBJECT, VOID_MATCHES
from infra.store import Store
from projections.ended_matches import entries_of_ended
from projections.projection import Projection, Tables
from projections.ratings.leaderboard import ALL_TIME_SCOPE, Leaderboard, Period, scope_of
from projections.ratings.listings import listings_of
from projections.ratings.no_show_rule import leaves_out_no_shows
from projections.ratings.ranking import TOP, Ranked, Ranking, SortKey
from projections.ratings.rated_result import RatedResult, rated_result
from projections.ratings.score_tables import UNLISTED, ScoreRow, ScoreTables
from projections.ratings.skill import Skill

_IS_VOID: Final = VOID_MATCHES.where(bindparam("match_id") == SUBJECT)
_RETIRED: Final = select(damaged_matches).where(damaged_matches.c.retired_at.is_not(None))


class _Placed(NamedTuple):
    """A rated result, with its match and its position in the log."""

    position: int
    match_id: MatchId
    at: datetime
    result: RatedResult


class RatingChange(NamedTuple):
    """What a player's rated match with this `number`, counted from 1, did to their skill."""

    player: PlayerId
    number: int
    match_id: MatchId
    at: datetime
    before: Skill
    after: Skill


class Ratings(Projection[_Placed | None]):
    """The projection of players' scores on every leaderboard, and of their rating changes."""

    name = "ratings"
    version = 2
    event_types = (MatchFinished,)
    batch_size = 10

    def __init__(self, store: Store, tables: Tables) -> None:
        super().__init__(store, tables)
        self.score_tables = ScoreTables(store.database, tables)
        self._ranking = lru_cache(maxsize=256)(partial(Ranking, self.score_tables))
        self._changes = tables.table(
            "rating_changes",
            Column("player", Text, primary_key=True),
            Column("number", Integer, primary_key=True),
            Column("match_id", Text, nullable=False),
            Column("at", UtcDateTime, nullable=False),
            Column("mean_before", Double, nullable=False),
            Column("deviation_before", Double, nullable=False),
            Column("mean_after", Double, nullable=False),
            Column("deviation_after", Double, nullable=False),
        )
        tables.index("rating_changes_by_match", self._changes.c.match_id)
        self._passed_over = tables.table("void_results", Column("match_id", Text, primary_key=True))

    def prepare(self, logged: LoggedEntry) -> _Placed | None:
        result = rated_result(entries_of_ended(self.store.log, logged))
        return result and _Placed(logged.position, logged.match_id, logged.entry.at, result)

    def apply(self, connection: Connection, prepared: _Placed | None) -> None:
        if prepared is None:
            return
        position, match_id, _, result = prepared
        if connection.scalar(_IS_VOID, {"match_id": match_id}):
            connection.execute(insert(self._passed_over), {"match_id": match_id})
            return
        has_rule = bool(result.no_shows) and leaves_out_no_shows(self.store, connection, position)
        if players := result.counted_players(leaves_out_no_shows=has_rule):
            self._count(connection, prepared, players)

    def _count(self, connection: Connection, placed: _Placed, players: list[PlayerId]) -> None:
        """Rates these players of a match among themselves, on every board that the match is on."""
        _, match_id, at, result = placed
        sizes = None, len(result.standings)
        scopes = [scope_of(period, at, size) for period in Period for size in sizes]
        old = self.score_tables.load(connection, scopes, players)
        listings = {player: row.listing for (_, player), row in old.items()}
        listings |= listings_of(connection, set(players) - set(listings))
        new = {}
        for scope in scopes:
            rows = {player: old.get((scope, player), ScoreRow()) for player in players}
            scores = result.scores_after({player: row.score for player, row in rows.items()})
            for player, score in scores.items():
                last_result = max(rows[player].last_result, to_microseconds(at))
                new[scope, player] = ScoreRow(score, last_result, listings[player])
        self.score_tables.replace(connection, old, new)
        changes = []
        for player in players:
            before = old.get((ALL_TIME_SCOPE, player), ScoreRow()).score
            after = new[ALL_TIME_SCOPE, player].score
            values = (player, after.matches, match_id, at, *before.skill, *after.skill)
            changes.append(dict(zip(self._changes.c.keys(), values, strict=True)))
        connection.execute(insert(self._changes), changes)

    def is_outdated(self, connection: Connection) -> bool:
        """Whether a counted match has been voided or retired, or a void one restored."""
        retired = _RETIRED.where(
            exists().where(self._changes.c.match_id == damaged_matches.c.match_id)
        )
        counted = VOID_MATCHES.where(exists().where(self._changes.c.match_id == SUBJECT))
        passed_over = self._passed_over.c.match_id
        restored = select(passed_over).where(~VOID_MATCHES.where(passed_over == SUBJECT).exists())
        return bool(
            connection.scalar(select(counted.exists() | retired.exists() | restored.exists()))
        )

    async def corrections(self) -> tuple[int, ...]:
        """Counts that change when a void, ban or erasure reaches the boards, for detecting that."""
        scores = self.score_tables.scores.c
        counts = (
            select(func.count()).select_from(self._passed_over),
            select(func.count()).where(scores.tier == UNLISTED, scores.scope == ALL_TIME_SCOPE),
        )
        with suppress(StorageUnavailable):  # as in the tables of version 1
            return await self.read(
                lambda db: tuple(db.execute(each).scalar_one() for each in counts)
            )
        return ()

    async def page(self, board: Leaderboard, limit: int, after: SortKey = TOP) -> list[Ranked]:
        return await self.read(lambda db: self._ranking(board).page(db, after, limit))

    async def page_around(
        self, board: Leaderboard, limit: int, player: PlayerId, above: int
    ) -> list[Ranked]:
        """A page that has this many others `above` the player, if there are so many."""

        def query(connection: Connection) -> list[Ranked]:
            ranking = self._ranking(board)
            after = ranking.key_before(connection, player, above)
            return [] if after is None else ranking.page(connection, after, limit)

        return await self.read(query)

    async def ranks(self, board: Leaderboard, players: Collection[PlayerId]) -> dict[PlayerId, int]:
        return await self.read(lambda db: self._ranking(board).ranks(db, players))

    async def size(self, board: Leaderboard, known: Ranked | None) -> int:
        return await self.read(lambda db: self._ranking(board).size(db, known))

    async def skills(self, players: Collection[PlayerId]) -> dict[PlayerId, Skill]:
        """The all-time skill of each of these players who has finished a rated match."""
        scores = await self.read(
            lambda db: self.score_tables.scores_of(db, ALL_TIME_SCOPE, players)
        )
        return {player: score.skill for player, score in scores.items()}

    async def changes_in(self, match_ids: Collection[MatchId]) -> list[RatingChange]:
        query = select(self._changes).where(self._changes.c.match_id.in_(match_ids))
        return await self.read(lambda db: list(map(_change, db.execute(query))))

    async def histories(
        self, players: Collection[PlayerId], limit: int, before: int | None
    ) -> list[RatingChange]:
        """The last changes of each player with a number below `before`, newest first."""
        changes, scores = self._changes.c, self.score_tables.scores.c
        end: Any = scores.matches + 1
        if before is not None:
            end = case((end < before, end), else_=before)
        query = (
            select(self._changes)
            .join_from(self.score_tables.scores, self._changes, changes.player == scores.player)
            .where(scores.scope == ALL_TIME_SCOPE, scores.player.in_(players))
            .where(changes.number < end, changes.number >= end - limit)
        )
        found = await self.read(lambda db: list(map(_change, db.execute(query))))
        return sorted(found, key=lambda change: -change.number)


def _change(row: Row[Any]) -> RatingChange:
    before = Skill(row.mean_before, row.deviation_before)
    after = Skill(row.mean_after, row.deviation_after)
    return RatingChange(row.player, row.number, row.match_id, row.at, before, after)
