"""Pools of connections, set up so that nothing waits long for a database that is gone."""

import sqlite3
import time
from typing import Any, Final

from sqlalchemy import URL, Dialect, Engine, create_engine, event, exc

from infra.errors import SetupError, StorageUnavailable, first_line

WAIT_SECONDS: Final = 5  # for a lock or a connection
COOLDOWN_SECONDS: Final = 1.0
IDLE_SECONDS: Final = 60  # then PostgreSQL ends a transaction, so a frozen process keeps no lock

# These of libpq's options notice a host that has vanished. The URL can override each.
_LIBPQ_DEFAULTS: Final = {
    "connect_timeout": WAIT_SECONDS,
    "keepalives_idle": WAIT_SECONDS,
    "keepalives_interval": 1,
    "tcp_user_timeout": 2 * WAIT_SECONDS * 1000,
    "client_encoding": "UTF8",
    "fallback_application_name": "ciub",
}


def sqlite_engine(url: URL, size: int) -> Engine:
    # Without an isolation level, the driver leaves BEGIN to `Database`.
    arguments = {"timeout": WAIT_SECONDS, "isolation_level": None}
    engine = create_engine(url, connect_args=arguments, pool_size=size, hide_parameters=True)

    @event.listens_for(engine, "connect")
    def configure(connection: sqlite3.Connection, _: object) -> None:
        connection.execute("PRAGMA synchronous = FULL")
        connection.execute("PRAGMA secure_delete = ON")  # an erased name leaves the file too

    return engine


def postgres_engine(url: URL, size: int, **options: Any) -> Engine:
    try:
        engine = create_engine(
            url,
            pool_size=size,
            max_overflow=2,
            pool_timeout=WAIT_SECONDS,
            hide_parameters=True,
            **options,
        )
    except ImportError:
        message = "PostgreSQL needs its driver: install ciub with the extra [postgres]"
        raise SetupError(message) from None
    except exc.ArgumentError:
        raise SetupError("the hosts or ports in the database URL cannot be read") from None
    event.listen(engine, "do_connect", _Connector().connect)
    return engine


class _Connector:
    """Opens connections to PostgreSQL, with time limits set.

    After a connection has timed out, those queued behind it fail at once.
    """

    def __init__(self) -> None:
        self._cooling_until = 0.0

    def connect(self, dialect: Dialect, _: object, args: Any, parameters: dict[str, Any]) -> Any:
        started = time.monotonic()
        if started < self._cooling_until:
            raise StorageUnavailable("the database does not answer")
        try:
            connection = dialect.connect(*args, **{**_LIBPQ_DEFAULTS, **parameters})
            connection.execute(
                f"SET lock_timeout = '{WAIT_SECONDS}s';"
                f"SET idle_in_transaction_session_timeout = '{IDLE_SECONDS}s'"
            )
            connection.commit()
        except dialect.loaded_dbapi.Error as error:
            if time.monotonic() - started > COOLDOWN_SECONDS:
                self._cooling_until = time.monotonic() + COOLDOWN_SECONDS
            raise StorageUnavailable(first_line(error)) from error
        return connection
