"""The rows that follow from a tournament's state, and bringing the tables up to them."""

from collections.abc import Collection, Iterator
from datetime import datetime
from typing import Any, NamedTuple

import msgspec
from sqlalchemy import ColumnElement, Connection, Table, delete, insert, select, tuple_

from domain.match.ids import PlayerId, TournamentId
from domain.tournament.rounds import Ending
from domain.tournament.terms import Terms
from domain.value import Value
from infra.database import tables
from infra.database.database import Database
from infra.database.microseconds import to_microseconds
from infra.tournaments.application import TournamentLog
from infra.tournaments.state import State, TournamentCancelReason, TournamentStatus
from infra.tournaments.tournament import Tournament
from infra.visibility import is_public_tournament


class Summary(Value, frozen=True):
    """A tournament without its players and rounds. This shape is stored, so it may only grow."""

    id: TournamentId
    version: int
    status: TournamentStatus
    organizer: PlayerId
    terms: Terms
    commitment: str
    players: int
    planned_rounds: int | None
    created_at: datetime
    started_at: datetime | None
    ended_at: datetime | None
    due_at: datetime | None
    cancel_reason: TournamentCancelReason | None
    is_settled: bool
    awaits_organizer: bool


class _Part(NamedTuple):
    """All the rows that a table should have under some conditions."""

    table: Table
    conditions: list[ColumnElement[bool]]
    rows: set[tuple[Any, ...]]

    def stored(self, connection: Connection) -> set[tuple[Any, ...]]:
        return set(map(tuple, connection.execute(select(self.table).where(*self.conditions))))


def project(
    connection: Connection, tournament: Tournament, rounds: Collection[int] | None = None
) -> None:
    """Writes the rows that differ. Of the tables' rows, it looks only at those of `rounds`."""
    for part in _parts(tournament, rounds):
        stored, key = part.stored(connection), list(part.table.primary_key)
        if stale := [row[: len(key)] for row in stored - part.rows]:
            connection.execute(delete(part.table).where(*part.conditions, tuple_(*key).in_(stale)))
        if new := part.rows - stored:
            names = part.table.c.keys()
            connection.execute(insert(part.table), [dict(zip(names, r, strict=True)) for r in new])


def outdated_tables(connection: Connection, tournament: Tournament) -> list[str]:
    """The names of the tables whose rows do not follow from the tournament's events."""
    parts = _parts(tournament, None)
    return [part.table.name for part in parts if part.stored(connection) != part.rows]


def rebuild_tournaments(database: Database) -> None:
    """Projects each tournament again, in a transaction of its own."""
    with database.reading() as connection:
        ids = TournamentLog(connection).ids()
    for id in ids:
        with database.writing() as connection:
            project(connection, TournamentLog.for_writing(connection).load(id))


def _parts(tournament: Tournament, rounds: Collection[int] | None) -> Iterator[_Part]:
    id, state = tournament.public_id, tournament.state

    def part(table: Table, rows: set[tuple[Any, ...]], *others: ColumnElement[bool]) -> _Part:
        return _Part(table, [table.c[0] == id, *others], {(id, *row) for row in rows})

    standings = set(_standings(state))
    yield part(tables.tournament_standings, standings)
    yield part(tables.tournaments, {_listing(tournament, len(standings))})
    yield part(tables.tournament_rounds, set(_seated_rounds(state)))
    if rounds is not None and not rounds:
        return
    matches = {
        (number, table, state.match_id(number, table), result and result.ending.value)
        for number, round in enumerate(state.rounds, 1)
        if rounds is None or number in rounds
        for table, result in enumerate(map(round.results.get, range(len(round.pairing.tables))))
    }
    only = [] if rounds is None else [tables.tournament_tables.c.round.in_(rounds)]
    yield part(tables.tournament_tables, matches, *only)


def _standings(state: State) -> Iterator[tuple[object, ...]]:
    disqualified = state.disqualified
    for place, (rank, player, *figures) in enumerate(state.standings(), 1):
        entrant = state.entrants[player]
        status, is_out = entrant.status.value, player in disqualified
        yield player, status, place, rank, *figures, is_out, entrant.last_missed


def _seated_rounds(state: State) -> Iterator[tuple[object, ...]]:
    for number, round in enumerate(state.rounds[: state.seated_rounds], 1):
        pairing = round.pairing
        cancelled = ",".join(
            " ".join(pairing.tables[table])
            for table, result in sorted(round.results.items())
            if result.ending is Ending.CANCELLED and state.terms.scoring.has_forfeits
        )
        players = pairing.byes, pairing.forfeit_winners, sorted(round.removed)
        yield number, len(pairing.tables), *map(" ".join, players), cancelled


def _listing(tournament: Tournament, players: int) -> tuple[object, ...]:
    state = tournament.state
    summary = Summary(
        id=tournament.public_id,
        version=tournament.version,
        status=state.status,
        organizer=state.organizer,
        terms=state.terms,
        commitment=state.commitment,
        players=players,
        planned_rounds=state.planned_rounds,
        created_at=tournament.created_on,
        started_at=state.started_at,
        ended_at=state.ended_at,
        due_at=tournament.due_at,
        cancel_reason=state.cancel_reason,
        is_settled=state.is_settled,
        awaits_organizer=state.awaits_organizer,
    )
    is_listed = is_public_tournament(state)
    created, text = to_microseconds(tournament.created_on), msgspec.json.encode(summary).decode()
    return created, state.status.value, state.organizer, is_listed, tournament.due_at, text
