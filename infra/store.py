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
                create_if_missing(Path(str(database)))
            else:
                refuse_transaction_pooling(database.engine)
            with database.snapshot() as connection:  # before anything is written
                stored_format(connection)
            if database.is_sqlite:
                restrict_to_owner(Path(str(database)))
            database.use_write_ahead_log()
            with database.changing_schema() as connection:
                migrate(connection)
                log = resources.enter_context(closing(EventLog(database)))
                if not (database.is_sqlite or inspect(connection).has_table(TABLE)):
                    log.create_table()  # on its own connection, under this one's lock
            if database.is_sqlite:
                with database.write_lock():
                    log.create_table()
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
