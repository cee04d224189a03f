"""The projection of results. Ratings, statistics and records count from it, never from events."""

from collections.abc import Collection
from typing import Final, NamedTuple

import msgspec
from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    ColumnElement,
    Connection,
    LargeBinary,
    Select,
    Text,
    insert,
    select,
    true,
    union_all,
)

from domain.game.events import MatchFinished
from domain.match.ids import MatchId, PlayerId
from infra.event_log import LoggedEntry
from infra.store import Store
from infra.visibility import hidden_among
from projections.ended_matches import entries_of_ended
from projections.projection import Projection, Tables
from projections.results.exclusions import is_excluded
from projections.results.records import Records
from projections.results.result import Result, result_of
from projections.results.summary import SeatSummary, summarize
from projections.results.tallies import Counts, to_counts


class StoredResult(NamedTuple):
    """A result with its position in the log, what each seat did, and the match's own counts."""

    position: int
    result: Result
    seats: list[SeatSummary]
    counts: Counts
    is_hidden: bool


_decode: Final = msgspec.msgpack.Decoder(StoredResult).decode


class Results(Projection[StoredResult]):
    """Every finished match, void or not: a row for the match, and one for each seat."""

    name = "results"
    version = 1
    event_types = (MatchFinished,)
    batch_size = 10

    def __init__(self, store: Store, tables: Tables) -> None:
        super().__init__(store, tables)
        self._results = tables.table(
            "results",
            Column("position", BigInteger, primary_key=True, autoincrement=False),
            Column("match_id", Text, nullable=False),
            Column("stored", LargeBinary, nullable=False),
        )
        self._seats = tables.table(
            "result_seats",
            Column("player", Text, primary_key=True),
            Column("is_rated", Boolean, primary_key=True),
            Column("position", BigInteger, primary_key=True),
            is_narrow=True,
        )
        tables.index("results_by_match", self._results.c.match_id)
        self.records = Records(store.database, tables)

    def prepare(self, logged: LoggedEntry) -> StoredResult:
        entries = entries_of_ended(self.store.log, logged)
        result, summary = result_of(logged.match_id, entries), summarize(entries)
        assert summary
        is_hidden = not result.is_rated and bool(hidden_among(self.store, [logged.match_id]))
        counts = to_counts(summary.tally)
        return StoredResult(logged.position, result, summary.seats, counts, is_hidden)

    def apply(self, connection: Connection, prepared: StoredResult) -> None:
        position, result = prepared.position, prepared.result
        row = {"match_id": result.match_id, "stored": msgspec.msgpack.encode(prepared)}
        connection.execute(insert(self._results), {**row, "position": position})
        seat = {"is_rated": result.is_rated, "position": position}
        connection.execute(insert(self._seats), [{**seat, "player": p} for p in result.players])
        self.records.add(connection, position, result)

    def between(
        self, connection: Connection, after: int, up_to: int, limit: int
    ) -> list[StoredResult]:
        """The first results above one position and up to another, in the order of the log."""
        position = self._results.c.position
        query = select(self._results.c.stored).where(position > after, position <= up_to)
        return list(map(_decode, connection.scalars(query.order_by(position).limit(limit))))

    async def of_matches(self, match_ids: Collection[MatchId]) -> dict[MatchId, StoredResult]:
        query = select(self._results.c.stored).where(self._results.c.match_id.in_(match_ids))
        found = await self.read(lambda db: list(map(_decode, db.scalars(query))))
        return {each.result.match_id: each for each in found}

    async def last_rated(self, player: PlayerId) -> Result | None:
        """The player's last rated result, void or not."""
        stored = await self.read(lambda db: db.scalar(self._last_rated(player, 1)))
        return _decode(stored).result if stored else None

    async def recent(self, players: Collection[PlayerId], limit: int) -> list[Result]:
        """The last rated results that count, `limit` of each player's, newest first."""
        counts = ~is_excluded(self._results.c.match_id)
        each = [select(self._last_rated(player, limit, counts).subquery()) for player in players]
        found = await self.read(lambda db: set(db.scalars(union_all(*each)))) if each else set()
        return [stored.result for stored in sorted(map(_decode, found), reverse=True)]

    def _last_rated(
        self, player: PlayerId, limit: int, *conditions: ColumnElement[bool]
    ) -> Select[bytes]:
        seats, results = self._seats.c, self._results.c
        theirs = seats.player == player, seats.is_rated == true()
        query = select(results.stored).where(*theirs, results.position == seats.position)
        return query.where(*conditions).order_by(seats.position.desc()).limit(limit)
