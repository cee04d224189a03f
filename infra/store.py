"""Opening a database for use: migrated, with its log."""

from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import NamedTuple

from sqlalchemy import inspect
from sqlalchemy.exc import DBAPIError

from infra.database.database import Database
from infra.database.migrations import migrate, stored_format
from infra.database.postgres_sessions import refuse_transaction_pooling
from infra.database.sqlite_files import create_if_missing, restrict_to_owner
from infra.errors import SetupError, StorageUnavailable, first_line
from infra.event_log import TABLE, EventLog


class Store(NamedTuple):
    """An open database and its event log."""

    database: Database
    log: EventLog


@contextmanager
def open_store(url: str, *, must_exist: bool = False) -> Iterator[Store]:
    """Opens and migrates a database, and closes it after the block. Raises `SetupError`.

    With `must_exist`, a mistyped path is an error and not a new, empty file.
    """
    with ExitStack() as resources:
        database = resources.enter_context(closing(Database(url)))
        if must_exist and database.is_sqlite and not Path(str(database)).is_file():
            raise SetupError(f"there is no database at {database}")
        try:
            if database.is_sqlite:
                _prepare_file(database)
            else:
                refuse_transaction_pooling(database.engine)
            migrate(database)
            log = resources.enter_context(closing(EventLog(database)))
            _create_events_table(database, log)
            with database.reading() as connection:
                database.clock.set(connection)
            log.set_aside.refresh()
        except (SetupError, StorageUnavailable, DBAPIError, OSError) as error:
            cause = first_line(getattr(error, "orig", None) or error)
            raise SetupError(f"cannot use the database at {database}: {cause}") from error
        resources.callback(log.set_aside.save_if_possible)
        # The log closes even connections that are in use, and SQLite then crashes the process.
        resources.callback(database.stop_threads)
        yield Store(database, log)


def _prepare_file(database: Database) -> None:
    create_if_missing(path := Path(str(database)))
    with database.reading() as connection:
        stored_format(connection)  # so that nothing is done to another program's file
    restrict_to_owner(path)
    database.use_write_ahead_log()


def _create_events_table(database: Database, log: EventLog) -> None:
    """The log does so on a connection of its own, under a lock that is held here."""
    if database.is_sqlite:
        with database.write_lock():
            log.create_table()
    else:
        with database.changing_schema() as connection:
            if not inspect(connection).has_table(TABLE):
                log.create_table()
