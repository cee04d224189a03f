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

from domain.game.events import MatchFinished, Standing
from domain.game.rules import MIN_PLAYERS
from domain.match.events import MatchStarted
from domain.match.ids import MatchId, PlayerId
from domain.match.no_shows import no_shows
from infra.database.microseconds import to_microseconds
from infra.database.tables import UtcDateTime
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
from projections.ratings.score_tables import UNLISTED, ScoreRow, ScoreTables
from projections.ratings.skill import Skill, rate

_IS_VOID: Final = VOID_MATCHES.where(bindparam("match_id") == SUBJECT)


class RatedResult(NamedTuple):
    """The result of a rated match, with each player's standing, in seat order."""

    position: int
    match_id: MatchId
    at: datetime
    standings: dict[PlayerId, Standing]
    no_shows: set[PlayerId]


class RatingChange(NamedTuple):
    """What a player's rated match with this `number`, counted from 1, did to their skill."""

    player: PlayerId
    number: int
    match_id: MatchId
    at: datetime
    before: Skill
    after: Skill


class Ratings(Projection[RatedResult | None]):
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

    def prepare(self, logged: LoggedEntry) -> RatedResult | None:
        entries, finish = entries_of_ended(self.store.log, logged), logged.entry.event
        [start] = [entry.event for entry in entries if isinstance(entry.event, MatchStarted)]
        assert isinstance(finish, MatchFinished)
        if not start.rated:
            return None
        standings = dict(zip(start.players, finish.standings, strict=True))
        return RatedResult(*logged[:2], logged.entry.at, standings, no_shows(entries))

    def apply(self, connection: Connection, prepared: RatedResult | None) -> None:
        if prepared is None:
            return
        position, match_id, _, standings, absent = prepared
        if connection.scalar(_IS_VOID, {"match_id": match_id}):
            connection.execute(insert(self._passed_over), {"match_id": match_id})
            return
        players = list(standings)
        if absent and leaves_out_no_shows(self.store, connection, position):
            players = [player for player in players if player not in absent]
        if len(players) >= MIN_PLAYERS:
            self._count(connection, prepared, players)

    def _count(self, connection: Connection, result: RatedResult, players: list[PlayerId]) -> None:
        """Rates these players of a match among themselves, on every board that the match is on."""
        _, match_id, at, standings, _ = result
        scopes = [scope_of(period, at, n) for period in Period for n in (None, len(standings))]
        old = self.score_tables.load(connection, scopes, players)
        listings = {player: row.listing for (_, player), row in old.items()}
        listings |= listings_of(connection, set(players) - set(listings))
        ranks, new = [standings[player].rank for player in players], {}
        for scope in scopes:
            rows = [old.get((scope, player), ScoreRow()) for player in players]
            skills = rate([row.score.skill for row in rows], ranks)
            for player, (score, last_result, _), skill in zip(players, rows, skills, strict=True):
                last_result = max(last_result, to_microseconds(at))
                score = score.after(standings[player], skill)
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
        """Whether a match was voided after it had been counted, or restored after it had not."""
        counted = VOID_MATCHES.where(exists().where(self._changes.c.match_id == SUBJECT))
        passed_over = self._passed_over.c.match_id
        restored = select(passed_over).where(~VOID_MATCHES.where(passed_over == SUBJECT).exists())
        return bool(connection.scalar(select(counted.exists() | restored.exists())))

    async def corrections(self) -> tuple[int, ...]:
        """Some counts that nearly any void, ban or erasure changes, once the boards show it."""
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
