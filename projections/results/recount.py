"""Making a projection's figures honour every void, while results go on being counted into them.

A recount counts all results in memory, and then writes only the rows that differ, in short
transactions. Each first takes in the results that have come since. So any process can run one,
also beside another, or after one was killed.
"""

import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Final

from sqlalchemy import Connection, select, update

from infra.store import open_store
from projections.cursor import Cursor
from projections.projection import Tables
from projections.results.exclusions import all_excluded, revision
from projections.results.figures import InMemory
from projections.results.result_projection import ResultProjection

RESULTS_AT_A_TIME: Final = 1000
ROWS_AT_A_TIME: Final = 100
LOCK_SECONDS: Final = 0.02  # then a transaction takes on no more rows
_NO_RECOUNT: Final = {"recount_for": None, "recount_position": None}


class _Superseded(Exception):
    """The recount was called off, a later one has begun, or the tables were rebuilt."""


def claim(connection: Connection, projection: ResultProjection) -> str | None:
    """Marks a recount as begun, and returns the revision that it is for. None if none is due."""
    if not Cursor(projection.name, projection).lock(connection):
        return None
    if connection.scalar(select(projection.state.c.honours)) == (wanted := revision(connection)):
        return None
    connection.execute(update(projection.state), {"honours": None, "recount_for": wanted})
    return wanted


def call_off(connection: Connection, projection: ResultProjection, wanted: str) -> None:
    """Makes a recount stop at its next step, in whichever process it runs."""
    state = projection.state
    change = update(state).where(state.c.recount_for == wanted)
    connection.execute(change, _NO_RECOUNT)


def recount_in_a_worker(database_url: str, kind: type[ResultProjection], wanted: str) -> None:
    with open_store(database_url, must_exist=True) as store:
        for _ in Recount(kind(store, Tables()), wanted).steps():
            pass


class Recount:
    """One recount, for the revision that `claim` gave."""

    def __init__(self, projection: ResultProjection, wanted: str) -> None:
        self._projection = projection
        self._wanted = wanted
        self._database = projection.store.database
        self._cursor = Cursor(projection.name, projection)
        self._figures = InMemory()
        self._position = 0
        with self._database.reading() as connection:
            self._excluded = all_excluded(connection)  # if newer than `wanted`, another follows

    def steps(self) -> Iterator[None]:
        """Does the recount. It yields between transactions."""
        with suppress(_Superseded):
            yield from self._count_in_memory()
            yield from self._compare()
            yield from self._write()

    def _count_in_memory(self) -> Iterator[None]:
        has_more = True
        while has_more:
            with self._locked() as (connection, counted):
                self._note(connection, recount_position=self._position)
            with self._database.reading() as connection:
                has_more = self._count_some(connection, counted)
            yield

    def _compare(self) -> Iterator[None]:
        for table in self._projection.keyed_tables:
            with self._database.snapshot() as connection:
                self._figures.compare(connection, table)
            yield

    def _write(self) -> Iterator[None]:
        has_more = True
        while has_more:
            with self._locked() as (connection, counted):
                until = time.monotonic() + LOCK_SECONDS
                while (
                    has_more := self._mend_some(connection, counted)
                ) and time.monotonic() < until:
                    pass
                if not has_more:
                    self._note(connection, honours=self._wanted, **_NO_RECOUNT)
            time.sleep(LOCK_SECONDS if self._database.is_sqlite else 0)  # for the moves
            yield

    def _mend_some(self, connection: Connection, counted: int) -> bool:
        """Takes in newer results, and once it has all, writes some rows. False if none is left."""
        is_behind = self._position < counted and self._count_some(connection, counted)
        return is_behind or self._figures.write_some(connection, ROWS_AT_A_TIME)

    def _count_some(self, connection: Connection, up_to: int) -> bool:
        """Counts the next results up to a position. True if there may be more."""
        results = self._projection.results
        found = results.between(connection, self._position, up_to, RESULTS_AT_A_TIME)
        for stored in found:
            if stored.result.match_id not in self._excluded:
                self._projection.count(stored, self._figures)
        has_more = len(found) == RESULTS_AT_A_TIME
        self._position = found[-1].position if has_more else up_to
        return has_more

    @contextmanager
    def _locked(self) -> Iterator[tuple[Connection, int]]:
        """A transaction that holds the projection's lock, and the position of its figures."""
        with self._database.writing() as connection:
            cursor = self._cursor.lock(connection)
            is_for = connection.scalar(select(self._projection.state.c.recount_for))
            if not cursor or cursor.version != self._projection.version or is_for != self._wanted:
                raise _Superseded
            yield connection, cursor.position

    def _note(self, connection: Connection, **values: object) -> None:
        connection.execute(update(self._projection.state), values)
