"""The ratings projection, which counts each rated result once, in the order of the log."""

from collections.abc import Collection
from contextlib import suppress
from functools import lru_cache, partial
from typing import Any, Final

from sqlalchemy import Connection, case, func, select

from domain.match.ids import MatchId, PlayerId
from infra.database.microseconds import to_microseconds
from infra.errors import StorageUnavailable
from infra.store import Store
from projections.projection import Tables
from projections.ratings.leaderboard import ALL_TIME_SCOPE, Leaderboard, Score, scopes_of
from projections.ratings.ranking import TOP, Ranked, Ranking, SortKey
from projections.ratings.rated_result import Beaten, RatedResult, rated_seats
from projections.ratings.rating_changes import RatingChange, RatingChanges
from projections.ratings.score_tables import TIERS, UNLISTED, ScoreKey, ScoreTables
from projections.ratings.skill import Skill
from projections.results.figures import Figures
from projections.results.key_value_table import KeyValueTable
from projections.results.result_projection import ResultProjection
from projections.results.results import StoredResult

_NEWCOMER: Final = Score()


class Ratings(ResultProjection):
    """The projection of players' scores on every leaderboard, and of their rating changes."""

    name = "ratings"
    version = 3

    def __init__(self, store: Store, tables: Tables) -> None:
        super().__init__(store, tables)
        self.score_tables = ScoreTables(store.database, tables)
        self._ranking = lru_cache(maxsize=256)(partial(Ranking, self.score_tables))
        self._changes = RatingChanges(store.database, tables)
        self._beaten = KeyValueTable[PlayerId, Beaten](store.database, tables, "beaten", Beaten)
        self.keyed_tables = self._changes, self._beaten, self.score_tables

    def count(self, stored: StoredResult, figures: Figures) -> None:
        """Rates a match's players among themselves, on every board that the match is on."""
        result = stored.result
        if not (seats := rated_seats(result)):
            return
        players, at = [seat.player for seat in seats], to_microseconds(result.at)
        rated = RatedResult(seats, figures.load(self._beaten, players))
        boards = [
            [(s, player) for player in players] for s in scopes_of(result.at, len(result.seats))
        ]
        old = figures.load(self.score_tables, [key for keys in boards for key in keys])
        new: dict[ScoreKey, Score] = {}
        for keys in boards:
            scores = rated.scores_after([old.get(key, _NEWCOMER) for key in keys], at)
            new.update(zip(keys, scores, strict=True))
        changes = {}
        for player, key in zip(players, boards[0], strict=True):
            skills = old.get(key, _NEWCOMER).skill, new[key].skill
            change = RatingChange(result.match_id, player, new[key].matches, result.at, *skills)
            changes[result.match_id, player] = change
        figures.save(self.score_tables, new)
        figures.save(self._changes, changes)
        figures.save(self._beaten, rated.newly_beaten())

    async def corrections(self) -> tuple[object, ...]:
        """Values that change when a void, ban or erasure reaches the boards, for detecting that."""
        scores = self.score_tables.scores.c
        unlisted = scores.tier.in_(TIERS), scores.cohort == UNLISTED, scores.scope == ALL_TIME_SCOPE
        query = select(
            self.state.c.honours, select(func.count()).where(*unlisted).scalar_subquery()
        )
        with suppress(StorageUnavailable):  # as in the tables of an earlier version
            return await self.read(lambda db: tuple(db.execute(query).one()))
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
        scores = self.score_tables.scores.c
        query = select(scores.player, scores.mean, scores.deviation).where(
            scores.scope == ALL_TIME_SCOPE, scores.player.in_(players)
        )
        return await self.read(lambda db: {id: Skill(*skill) for id, *skill in db.execute(query)})

    async def score_of(self, player: PlayerId) -> Score:
        """Of all time."""
        key = ALL_TIME_SCOPE, player
        return (await self.read(lambda db: self.score_tables.load(db, [key]))).get(key, Score())

    async def changes_in(self, match_ids: Collection[MatchId]) -> list[RatingChange]:
        return await self.read(lambda db: self._changes.in_matches(db, match_ids))

    async def histories(
        self, players: Collection[PlayerId], limit: int, before: int | None
    ) -> list[RatingChange]:
        """The last changes of each player with a number below `before`, newest first."""
        table, scores = self._changes.table, self.score_tables.scores.c
        end: Any = scores.matches + 1
        if before is not None:
            end = case((end < before, end), else_=before)
        query = (
            select(table)
            .join_from(self.score_tables.scores, table, table.c.player == scores.player)
            .where(scores.scope == ALL_TIME_SCOPE, scores.player.in_(players))
            .where(table.c.number < end, table.c.number >= end - limit)
        )
        found = await self.read(lambda db: list(map(RatingChange.in_row, db.execute(query))))
        return sorted(found, key=lambda change: -change.number)
