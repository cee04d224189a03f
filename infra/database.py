"""One SQL database, SQLite or PostgreSQL, and the threads that keep it off the event loop."""

import asyncio
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Final, TypeVar

from sqlalchemy import URL, Connection, Engine, create_engine, event, exc, func, make_url, select

from infra.errors import SetupError, StorageUnavailable, first_line

T = TypeVar("T")

WAIT_SECONDS: Final = 5  # for a lock or a connection
READERS: Final = 4
WRITERS: Final = 4
_SCHEMA_LOCK: Final = int.from_bytes(b"ciub")


class Database:
    def __init__(self, url: str) -> None:
        self.url = parse_database_url(url)
        self.is_sqlite = self.url.get_backend_name() == "sqlite"
        self.engine = _sqlite_engine(self.url) if self.is_sqlite else _postgres_engine(self.url)
        self._sqlite_writer = threading.RLock()
        # Apart, so that writes that wait for a lock hold up no read and no health check.
        self._readers = ThreadPoolExecutor(READERS, "ciub-read")
        self._writers = ThreadPoolExecutor(WRITERS, "ciub-write")

    def __str__(self) -> str:
        """Where it is, without the password."""
        if self.is_sqlite:
            return str(self.url.database)
        return self.url.set(drivername="postgresql", query={}).render_as_string()

    async def read(self, query: Callable[[Connection], T]) -> T:
        def run() -> T:
            with self.reading() as connection:
                return query(connection)

        return await self.in_reader(run)

    async def write(self, change: Callable[[Connection], T]) -> T:
        def run() -> T:
            with self.writing() as connection:
                return change(connection)

        return await self.in_writer(run)

    async def in_reader(self, work: Callable[[], T]) -> T:
        return await asyncio.get_running_loop().run_in_executor(self._readers, work)

    async def in_writer(self, work: Callable[[], T]) -> T:
        return await asyncio.get_running_loop().run_in_executor(self._writers, work)

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        with _outages(), self.engine.connect() as connection:
            if self.is_sqlite:
                connection.exec_driver_sql("BEGIN")
            yield connection

    @contextmanager
    def writing(self) -> Iterator[Connection]:
        """A transaction that commits at the end of the block."""
        with self.turn_to_write(), _outages(), self.engine.begin() as connection:
            if self.is_sqlite:
                connection.exec_driver_sql("BEGIN IMMEDIATE")
            yield connection

    @contextmanager
    def changing_schema(self) -> Iterator[Connection]:
        """A transaction that only one process is in at a time."""
        with self.writing() as connection:
            if not self.is_sqlite:
                connection.execute(select(func.pg_advisory_xact_lock(_SCHEMA_LOCK)))
            yield connection

    @contextmanager
    def turn_to_write(self) -> Iterator[None]:
        """SQLite makes a second writer sleep and poll. Within a process, a lock is quicker."""
        if not self.is_sqlite:
            yield
            return
        if not self._sqlite_writer.acquire(timeout=WAIT_SECONDS):
            raise StorageUnavailable("database is locked")
        try:
            yield
        finally:
            self._sqlite_writer.release()

    def close(self) -> None:
        self._readers.shutdown(cancel_futures=True)
        self._writers.shutdown(cancel_futures=True)
        self.engine.dispose()


def parse_database_url(text: str) -> URL:
    hint = "write sqlite:///ciub.db or postgresql://user:password@host/name"
    try:
        url = make_url(text.strip())
    except (exc.ArgumentError, ValueError):
        raise SetupError(f"the database URL cannot be read; {hint}") from None
    if url.get_backend_name() in ("postgresql", "postgres"):
        return url.set(drivername="postgresql+psycopg")
    if url.get_backend_name() != "sqlite":
        raise SetupError(f"the database URL names {url.drivername}, which is not supported; {hint}")
    if not url.database or url.database == ":memory:":
        raise SetupError(f"the database URL must name a file; {hint}")
    return URL.create("sqlite", database=str(Path(url.database).expanduser().absolute()))


@contextmanager
def _outages() -> Iterator[None]:
    try:
        yield
    except (exc.OperationalError, exc.InterfaceError) as error:
        raise StorageUnavailable(first_line(error.orig or error)) from error
    except exc.TimeoutError as error:
        raise StorageUnavailable("no database connection became free") from error


def _sqlite_engine(url: URL) -> Engine:
    # Without an isolation level, the driver leaves BEGIN to `reading` and `writing`.
    arguments = {"timeout": WAIT_SECONDS, "isolation_level": None}
    engine = create_engine(
        url, connect_args=arguments, pool_size=READERS + WRITERS, hide_parameters=True
    )

    @event.listens_for(engine, "connect")
    def configure(connection: Any, _: Any) -> None:
        for pragma in ("journal_mode = WAL", "synchronous = FULL", "secure_delete = ON"):
            connection.execute(f"PRAGMA {pragma}")

    return engine


def _postgres_engine(url: URL) -> Engine:
    try:
        return create_engine(
            url,
            connect_args={"connect_timeout": WAIT_SECONDS},
            pool_size=READERS + WRITERS,
            max_overflow=2,
            pool_timeout=WAIT_SECONDS,
            pool_pre_ping=True,
            hide_parameters=True,
        )
    except ImportError:
        raise SetupError(
            "PostgreSQL needs its driver: install ciub with the extra [postgres]"
        ) from None
