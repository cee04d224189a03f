"""What clients ask about tournaments."""

from collections import defaultdict
from collections.abc import Collection
from typing import Any, Final, NamedTuple

import msgspec
from sqlalchemy import ColumnElement, Connection, Row, Select, func, select, true, tuple_

from domain.match.ids import MatchId, PlayerId, TournamentId
from infra.database import tables
from infra.database.database import Database
from infra.tournaments.state import EntrantStatus, TournamentStatus
from projections.tournaments.rows import Summary

_tournament: Final = tables.tournaments.c
_standing: Final = tables.tournament_standings.c
_decode: Final = msgspec.json.Decoder(Summary).decode

IS_LIVE: Final = _tournament.status.in_([TournamentStatus.OPEN, TournamentStatus.PLAYING])


class TournamentFilter(NamedTuple):
    """Which tournaments to list. None allows anything."""

    status: TournamentStatus | None = None
    player: PlayerId | None = None  # who is in its standings, or organises it
    with_unlisted: bool = False


class StandingRow(NamedTuple):
    """A player's line in the standings. Unlike a rank, a `place` is never shared."""

    player_id: PlayerId
    status: EntrantStatus
    place: int
    rank: int
    score: float
    opponents_score: float
    points: int
    is_disqualified: bool
    missed_match_id: MatchId | None  # if the player has not joined again since


class RoundRow(NamedTuple):
    """A round whose matches have all started."""

    tournament_id: TournamentId
    number: int
    tables: int
    byes: list[PlayerId]
    forfeit_winners: list[PlayerId]
    removed: list[PlayerId]
    cancelled_tables: list[list[PlayerId]]


class TournamentReader:
    """Reads the tables that `project` writes."""

    def __init__(self, database: Database) -> None:
        self._database = database

    async def summaries(self, ids: Collection[TournamentId]) -> dict[TournamentId, Summary]:
        found = await self._summaries(select(_tournament.summary).where(_tournament.id.in_(ids)))
        return {each.id: each for each in found}

    async def page(
        self, wanted: TournamentFilter, limit: int | None, before: tuple[int, str] | None
    ) -> list[Summary]:
        """A page of tournaments, newest first."""
        query = select(_tournament.summary).where(*_fitting(wanted))
        if before:
            query = query.where(tuple_(_tournament.created, _tournament.id) < before)
        order = _tournament.created.desc(), _tournament.id.desc()
        return await self._summaries(query.order_by(*order).limit(limit))

    async def standings(self, id: TournamentId, limit: int, after: int) -> list[StandingRow]:
        query = select(tables.tournament_standings).where(_standing.tournament_id == id)
        query = query.where(_standing.place > after).order_by(_standing.place).limit(limit)
        return await self._database.read(lambda db: list(map(_standing_row, db.execute(query))))

    async def standings_of(
        self, keys: Collection[tuple[TournamentId, PlayerId]]
    ) -> dict[tuple[TournamentId, PlayerId], StandingRow]:
        query = select(tables.tournament_standings).where(
            _standing.tournament_id.in_({id for id, _ in keys}),
            _standing.player_id.in_({player for _, player in keys}),
        )
        rows = await self._database.read(lambda db: db.execute(query).all())
        return {(row.tournament_id, row.player_id): _standing_row(row) for row in rows}

    async def rounds(self, ids: Collection[TournamentId]) -> dict[TournamentId, list[RoundRow]]:
        round = tables.tournament_rounds.c
        query = select(*round).where(round.tournament_id.in_(ids)).order_by(round.round)
        found = defaultdict(list)
        rows = await self._database.read(lambda db: db.execute(query).all())
        for id, number, size, byes, winners, removed, cancelled in rows:
            players = byes.split(), winners.split(), removed.split()
            seatings = [table.split() for table in cancelled.split(",") if table]
            found[id].append(RoundRow(id, number, size, *players, seatings))
        return found

    async def match_ids(self, round: RoundRow, limit: int, start: int) -> list[tuple[int, MatchId]]:
        """A page of a round's tables from the number `start` on, each with its match."""
        table = tables.tournament_tables.c
        query = select(table.number, table.match_id).where(
            table.tournament_id == round.tournament_id,
            table.round == round.number,
            table.number >= min(start, round.tables),
        )
        query = query.order_by(table.number).limit(limit)
        return await self._database.read(lambda db: [(n, id) for n, id in db.execute(query)])

    async def joined_by(self, player: PlayerId) -> list[TournamentId]:
        """The open and running tournaments in which the player is to be paired."""
        query = entered().with_only_columns(_tournament.id).where(_standing.player_id == player)
        return await self._database.read(lambda db: list(db.scalars(query)))

    async def missed_by(self, player: PlayerId) -> list[MatchId]:
        """The matches for missing which the player is out of a tournament that still runs."""
        query = select(_standing.missed_match_id).where(
            _standing.player_id == player,
            _standing.status == EntrantStatus.WITHDRAWN,
            _standing.missed_match_id.is_not(None),
            _standing.tournament_id == _tournament.id,
            IS_LIVE,
        )
        return await self._database.read(lambda db: list(db.scalars(query)))

    async def with_standing_of(
        self, player: PlayerId, *, is_disqualified: bool
    ) -> list[TournamentId]:
        query = select(_standing.tournament_id).where(
            _standing.player_id == player, _standing.is_disqualified == is_disqualified
        )
        return await self._database.read(lambda db: list(db.scalars(query)))

    async def _summaries(self, query: Select[Any]) -> list[Summary]:
        return await self._database.read(lambda db: list(map(_decode, db.scalars(query))))


def entered() -> Select[PlayerId]:
    """The query for all who are to be paired in an open or running tournament."""
    return select(_standing.player_id).where(
        _standing.tournament_id == _tournament.id,
        IS_LIVE,
        _standing.status == EntrantStatus.ENTERED,
    )


def count_organized(connection: Connection, organizer: PlayerId) -> int:
    """How many open and running tournaments someone organises."""
    query = select(func.count()).where(_tournament.organizer_id == organizer, IS_LIVE)
    return connection.execute(query).scalar_one()


def _fitting(wanted: TournamentFilter) -> list[ColumnElement[bool]]:
    conditions: list[ColumnElement[bool]] = (
        [] if wanted.with_unlisted else [_tournament.listed == true()]
    )
    if wanted.status:
        conditions.append(_tournament.status == wanted.status)
    if wanted.player:
        joined = select(_standing.tournament_id).where(_standing.player_id == wanted.player)
        organized = select(_tournament.id).where(_tournament.organizer_id == wanted.player)
        conditions.append(_tournament.id.in_(joined.union(organized.correlate(None))))
    return conditions


def _standing_row(row: Row[Any]) -> StandingRow:
    return StandingRow._make((row.player_id, EntrantStatus(row.status), *row[3:]))
