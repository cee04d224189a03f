"""Pools of connections, set up so that nothing waits long for a database that is gone."""

import time
from importlib.metadata import version
from typing import Any, Final

from sqlalchemy import URL, Dialect, Engine, create_engine, event, exc

from infra.database.postgres_sessions import confine_to_one_schema
from infra.database.sqlite_settings import configure_sqlite
from infra.errors import SetupError, StorageUnavailable, first_line

MOVERS, READERS, WRITERS = 3, 4, 7  # threads, none of which may have to wait for a connection
THREADS: Final = MOVERS + READERS + WRITERS
MOST_CONNECTIONS: Final = 2 * THREADS  # of a process to PostgreSQL: the log has its own pool
POOLED: Final = 8  # connections that stay open
WAIT_SECONDS: Final = 5  # for a lock or a connection
COOLDOWN_SECONDS: Final = 1.0
IDLE_SECONDS: Final = 60  # then PostgreSQL ends a transaction, even one that holds nobody up

# These of libpq's options notice a host that has vanished. The URL can override each.
_LIBPQ_DEFAULTS: Final = {
    "connect_timeout": WAIT_SECONDS,
    "keepalives_idle": WAIT_SECONDS,
    "keepalives_interval": 1,
    "tcp_user_timeout": 2 * WAIT_SECONDS * 1000,
    "client_encoding": "UTF8",
    "fallback_application_name": f"ciub {version('ciub')}",
}


def sqlite_engine(url: URL) -> Engine:
    # Without an isolation level, the driver leaves BEGIN to `Database`.
    arguments = {"timeout": WAIT_SECONDS, "isolation_level": None}
    arguments["cached_statements"] = 32  # each length of a list makes another, and a large one
    engine = create_engine(url, connect_args=arguments, pool_size=POOLED, hide_parameters=True)
    event.listen(engine, "connect", lambda connection, _: configure_sqlite(connection.execute))
    return engine


def postgres_engine(url: URL, **options: Any) -> Engine:
    try:
        engine = create_engine(
            url,
            pool_size=POOLED,
            max_overflow=THREADS - POOLED,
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
            confine_to_one_schema(connection)
            connection.commit()
        except dialect.loaded_dbapi.Error as error:
            if time.monotonic() - started > COOLDOWN_SECONDS:
                self._cooling_until = time.monotonic() + COOLDOWN_SECONDS
            raise StorageUnavailable(first_line(error)) from error
        return connection
