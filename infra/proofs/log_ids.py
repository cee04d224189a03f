"""The ids that the log has had: one from the start, and another after each loss of commits."""

import secrets
from datetime import datetime
from hashlib import sha256
from typing import NamedTuple

from sqlalchemy import Connection, insert, select

from infra.database.database import Database
from infra.database.microseconds import to_microseconds
from infra.database.sql import take_turn
from infra.database.tables import log_origin
from infra.event_log.losses import saved_losses


class LogId(NamedTuple):
    """The log's id from some time on, after this many `losses`."""

    id: str
    since: datetime
    losses: int


def log_ids(database: Database) -> list[LogId]:
    """Oldest first. The first is made if there is none. It blocks."""
    with database.reading() as connection:
        if found := saved_log_ids(connection):
            return found
    with database.writing() as connection:
        take_turn(connection, log_origin.name)
        if not saved_log_ids(connection):
            row = {"id": secrets.token_hex(16), "created_at": database.clock.now()}
            connection.execute(insert(log_origin), row)
        return saved_log_ids(connection)


def saved_log_ids(connection: Connection) -> list[LogId]:
    """Empty before a server's first start."""
    if (origin := connection.execute(select(log_origin)).first()) is None:
        return []
    found = [LogId(origin.id, origin.created_at, 0)]
    for number, _, found_at in saved_losses(connection):
        # With the time, since a restore can bring a number back into use.
        name = f"{origin.id} {number} {to_microseconds(found_at)}"
        found.append(LogId(sha256(name.encode()).hexdigest()[:32], found_at, number))
    return found
