"""A statement that goes straight to libpq.

Running it is one call, which releases the GIL. The driver's `execute` needs the GIL several times,
and beside a busy event loop a thread has to wait each time.
"""

from collections.abc import Sequence
from typing import Any
from weakref import WeakSet

import psycopg
from psycopg import pq
from psycopg.errors import error_from_result


class PreparedStatement:
    """For autocommit connections only: at a rollback, the driver drops all that is prepared."""

    def __init__(self, name: str, sql: str) -> None:
        self._name, self._sql = name.encode(), sql.encode()
        self._prepared_on: WeakSet[psycopg.Connection[Any]] = WeakSet()

    def execute(self, connection: psycopg.Connection[Any], parameters: Sequence[bytes]) -> int:
        """The number of rows that it changed. Parameters are text. Raises the driver's errors."""
        if connection not in self._prepared_on:
            _check(connection, connection.pgconn.prepare(self._name, self._sql))
            self._prepared_on.add(connection)
        result = connection.pgconn.exec_prepared(self._name, parameters)
        _check(connection, result)
        return result.command_tuples or 0


def _check(connection: psycopg.Connection[Any], result: pq.abc.PGresult) -> None:
    if result.status != pq.ExecStatus.COMMAND_OK:
        error = error_from_result(result)
        raise psycopg.OperationalError(str(error)) if connection.broken else error
