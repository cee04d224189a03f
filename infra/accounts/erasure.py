"""Removing what is personal about a player, down to the bytes of a SQLite file."""

import logging
from contextlib import suppress
from datetime import datetime
from typing import Final

from sqlalchemy import Connection, Table, delete, func, literal, or_, select, update

from domain.match.ids import PlayerId
from infra.accounts import rows
from infra.database import tables
from infra.database.database import WAIT_SECONDS, Database
from infra.database.tables import UtcDateTime, accounts
from infra.errors import StorageUnavailable

MAX_REWRITTEN_ROWS: Final = 50_000  # moves wait for a rewrite, so a larger table is left to VACUUM
MAX_REWRITTEN_MESSAGES: Final = 5_000  # their rows are larger, and have more indexes
CHECKPOINT_ATTEMPTS: Final = 20
CHECKPOINT_MILLISECONDS: Final = 100

_BLANK: Final = {
    **dict.fromkeys(("name", "name_key", "password_hash", "recovery_hash", "renames_refill_at")),
    **dict.fromkeys(("shown_skeleton", "key_skeleton"), ""),
}
_TITLED: Final = {tables.match_secrets: "host_id", tables.tournament_secrets: "organizer_id"}
# A row goes if one of these columns has the player's id.
_PERSONAL: Final = {
    tables.messages: ["author_id"],
    tables.reports: ["reporter_id", "player_id"],
    tables.blocks: ["blocker_id", "blocked_id"],
    tables.moderation_reasons: ["player_id"],
    tables.request_secrets: ["account_id"],
    tables.app_grants: ["account_id"],
    tables.webhooks: ["account_id"],
}

logger = logging.getLogger(__name__)


def erase(connection: Connection, player_id: PlayerId, now: datetime) -> None:
    """Removes all that is personal about a player. The row stays, as events hold its id."""
    erased_at = func.coalesce(accounts.c.erased_at, literal(now, UtcDateTime))
    rows.change(connection, player_id, **_BLANK, erased_at=erased_at)
    changed = [accounts]
    for table, author in _TITLED.items():
        titled = table.c[author] == player_id, table.c.title.is_not(None)
        if connection.execute(update(table).where(*titled), {"title": None}).rowcount:
            changed.append(table)
    for table, columns in _PERSONAL.items():
        theirs = or_(*(table.c[name] == player_id for name in columns))
        if connection.execute(delete(table).where(theirs)).rowcount:
            changed.append(table)
    if connection.dialect.name == "sqlite":
        for table in changed:
            _rewrite(connection, table)


def incomplete(connection: Connection) -> list[PlayerId]:
    """The accounts that release 1.0 has erased beside this one. It knows only its own tables."""
    is_incomplete = accounts.c.name.is_(None), accounts.c.key_skeleton.is_distinct_from("")
    return list(connection.scalars(select(accounts.c.id).where(*is_incomplete)))


def truncate_wal(database: Database) -> None:
    """Truncates SQLite's write-ahead log, which holds old pages until then.

    A long reader can prevent that, and then this only logs a warning.
    """
    if not database.is_sqlite:
        return
    with suppress(StorageUnavailable):
        if any(_checkpoint(database) for _ in range(CHECKPOINT_ATTEMPTS)):
            return
    logger.warning("the database is busy: an erased name stays in its -wal file for now")


def _rewrite(connection: Connection, table: Table) -> None:
    """Writes a SQLite table afresh, unless it is too large.

    `secure_delete` wipes a row, but not the copy left behind when a page was once split.
    """
    most = MAX_REWRITTEN_MESSAGES if table is tables.messages else MAX_REWRITTEN_ROWS
    if (connection.scalar(select(func.count()).select_from(table)) or 0) > most:
        return
    for statement in (
        f"CREATE TEMP TABLE kept AS SELECT * FROM {table.name}",
        f"DELETE FROM {table.name}",
        f"INSERT INTO {table.name} SELECT * FROM kept",
        "DROP TABLE kept",
    ):
        connection.exec_driver_sql(statement)


def _checkpoint(database: Database) -> bool:
    """Tries once to truncate the write-ahead log. True if it did.

    It waits only briefly, since moves wait behind it.
    """
    with database.write_lock(), database.reading() as connection:
        run = connection.exec_driver_sql
        connection.rollback()
        run(f"PRAGMA busy_timeout = {CHECKPOINT_MILLISECONDS}")
        try:
            return not run("PRAGMA wal_checkpoint(TRUNCATE)").one().busy
        finally:
            run(f"PRAGMA busy_timeout = {WAIT_SECONDS * 1000}")
