"""One SQL database, SQLite or PostgreSQL, and the threads that keep it off the event loop."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path
from typing import Final, TypeVar

from sqlalchemy import ColumnElement, Connection, exc, func, select

from infra.concurrency.clients import IS_MOVE
from infra.concurrency.thread_lane import ThreadLane
from infra.database.clock import ServiceClock
from infra.database.engines import MOVERS, READERS, WRITERS, postgres_engine, sqlite_engine
from infra.database.engines import WAIT_SECONDS as WAIT_SECONDS
from infra.database.sqlite_files import WriteLock
from infra.database.url import describe_postgres_url, parse_database_url
from infra.errors import StorageUnavailable, first_line

T = TypeVar("T")

ANSWER_SECONDS: Final = 12  # a write can wait for its turn, and then for a lock
_SCHEMA_LOCK: Final = int.from_bytes(b"ciub")
_INSUFFICIENT_PRIVILEGE: Final = "42501"


class Database:
    """Connections and transactions, in blocking and in async form, and the shared clock.

    An outage raises `StorageUnavailable`.
    """

    def __init__(self, url: str) -> None:
        self.address = url  # as it was given, for a worker process
        self.url = parse_database_url(url)
        self.is_sqlite = self.url.get_backend_name() == "sqlite"
        self.engine = (
            sqlite_engine(self.url)
            if self.is_sqlite
            else postgres_engine(self.url, pool_pre_ping=True)
        )
        self.clock = ServiceClock()
        self._write_lock = WriteLock(Path(str(self))) if self.is_sqlite else None
        # Apart, so that a move waits neither for a read nor for a write that waits for a lock.
        self.move_lane = ThreadLane("ciub-move", MOVERS, for_clients=2)
        self._readers = ThreadLane("ciub-read", READERS, for_clients=3)
        self._writers = ThreadLane("ciub-write", WRITERS, for_clients=2)  # and four for projections

    def __str__(self) -> str:
        """Where it is, without the password."""
        if self.is_sqlite:
            return str(self.url.database)
        return describe_postgres_url(self.url)

    async def read(self, query: Callable[[Connection], T], *, is_urgent: bool = False) -> T:
        """Runs `query` with a connection, in a reader thread."""

        def run() -> T:
            with self.reading() as connection:
                return query(connection)

        return await self.in_reader(run, is_urgent=is_urgent)

    async def count(self, *conditions: ColumnElement[bool]) -> int:
        """How many rows meet the conditions, in the table that they name."""
        query = select(func.count()).where(*conditions)
        return await self.read(lambda db: db.execute(query).scalar_one())

    async def write(self, change: Callable[[Connection], T]) -> T:
        """Runs `change` in one transaction, in a writer thread."""

        def run() -> T:
            with self.writing() as connection:
                return change(connection)

        return await _answered(self.in_writer(run))

    async def in_reader(self, work: Callable[[], T], *, is_urgent: bool = False) -> T:
        """Runs blocking work in the thread of its lane, and gives up after `ANSWER_SECONDS`.

        What `is_urgent` is small, and moves may wait for it. It goes before every client's turn.
        """
        lane = self.move_lane if is_urgent or IS_MOVE.get() else self._readers
        return await _answered(lane.run(work, takes_turns=not is_urgent))

    async def in_writer(self, work: Callable[[], T]) -> T:
        """Runs blocking work in a writer thread, with no time limit."""
        return await self._writers.run(work)

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        """A connection for reading."""
        with self._translating_outages(), self.engine.connect() as connection:
            if self.is_sqlite:
                connection.exec_driver_sql("BEGIN")
            yield connection

    @contextmanager
    def snapshot(self) -> Iterator[Connection]:
        """A connection that sees all tables as of one moment, however long it is used."""
        with self.reading() as connection:
            if not self.is_sqlite:
                connection.exec_driver_sql(
                    "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY;"
                    "SET LOCAL idle_in_transaction_session_timeout = 0;"
                    "SET LOCAL application_name = 'a snapshot of ciub'"  # never taken for frozen
                )
            yield connection

    @contextmanager
    def writing(self) -> Iterator[Connection]:
        """A transaction that commits at the end of the block."""
        with self.write_lock(), self._translating_outages(), self.engine.begin() as connection:
            if self.is_sqlite:
                connection.exec_driver_sql("BEGIN IMMEDIATE")
            yield connection

    @contextmanager
    def changing_schema(self) -> Iterator[Connection]:
        """A transaction that only one process is in at a time."""
        with self.writing() as connection:
            if not self.is_sqlite:
                connection.exec_driver_sql("SET LOCAL lock_timeout = 0")
                connection.execute(select(func.pg_advisory_xact_lock(_SCHEMA_LOCK)))
                connection.exec_driver_sql(f"SET LOCAL lock_timeout = '{WAIT_SECONDS}s'")
            yield connection

    def write_lock(self) -> AbstractContextManager[None]:
        """Holds the lock on writing to SQLite. On PostgreSQL it does nothing."""
        return self._write_lock.held() if self._write_lock else nullcontext()

    def use_write_ahead_log(self) -> None:
        """Switches SQLite to its write-ahead log, trying again while the file is locked.

        SQLite does not wait for this lock by itself, and servers may start together.
        """
        deadline = time.monotonic() + WAIT_SECONDS
        while self.is_sqlite:
            try:
                with self._translating_outages(), self.engine.connect() as connection:
                    connection.exec_driver_sql("PRAGMA journal_mode = WAL")
                return
            except StorageUnavailable as error:
                if "locked" not in str(error) or time.monotonic() > deadline:
                    raise
                time.sleep(0.05)

    def stop_threads(self) -> None:
        """Waits for the work that has begun, and drops the rest."""
        for lane in (self.move_lane, self._readers, self._writers):
            lane.close()

    def close(self) -> None:
        self.stop_threads()
        self.engine.dispose()
        if self._write_lock:
            self._write_lock.close()

    @contextmanager
    def _translating_outages(self) -> Iterator[None]:
        """Turns the errors of an outage into `StorageUnavailable`."""
        try:
            yield
        except exc.InternalError as error:
            self.engine.dispose()  # after a failover, connections lead to a read-only server
            raise StorageUnavailable(first_line(error.orig or error)) from error
        except (exc.OperationalError, exc.InterfaceError) as error:
            raise StorageUnavailable(first_line(error.orig or error)) from error
        except exc.ProgrammingError as error:
            if getattr(error.orig, "sqlstate", None) != _INSUFFICIENT_PRIVILEGE:
                raise
            raise StorageUnavailable(first_line(error.orig or error)) from error
        except exc.TimeoutError as error:
            raise StorageUnavailable("no database connection became free") from error


async def _answered(call: Awaitable[T]) -> T:
    try:
        async with asyncio.timeout(ANSWER_SECONDS):
            return await call
    except TimeoutError:
        raise no_answer() from None


def no_answer() -> StorageUnavailable:
    """The error for a database that keeps its connections open and says nothing."""
    return StorageUnavailable(f"no answer in {ANSWER_SECONDS} seconds")
