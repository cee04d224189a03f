"""Bringing a database up to this release's format, through one series of Alembic migrations.

Every change to what is stored raises the format. A process refuses a newer format, and a migration
refuses to run beside another process, so all processes on a database understand each other.
"""

import re
import time
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from functools import cache
from itertools import count
from pathlib import Path
from typing import Final

from alembic import command
from alembic.config import Config
from alembic.script import ScriptDirectory
from sqlalchemy import Connection, column, func, inspect, select, table

from infra.database.database import Database
from infra.database.table_copies import finish_copies
from infra.database.tables import UtcDateTime, match_secrets
from infra.errors import SetupError

SILENCE_SECONDS: Final = 5.0  # without a heartbeat, after which a process counts as dead
LOOK_SECONDS: Final = 0.25
LONG_AGO: Final = timedelta(days=1)  # more than any clock is likely to be wrong by

# Processes of some format write the time to each of these once a second.
_HEARTBEAT_TABLES: Final = ("heartbeats", "announcements", "roster")
_VERSION_TABLE: Final = "alembic_version"
_SECOND_VERSION_TABLE: Final = "alembic_additions"  # where release 1.1 counted on from format 0001


def migrate(database: Database) -> None:
    """Migrates in one transaction, so that a kill changes nothing. Raises `SetupError`."""
    first_seen: list[datetime] = []
    for looks in count():
        with database.changing_schema() as connection:
            if (current := stored_format(connection)) == formats()[-1]:
                return
            seen = _last_heartbeats(connection)
            if (first_seen := first_seen or seen) != seen:
                raise SetupError(
                    f"it has format {current}, and another process is using it; stop all that "
                    f"are, so that it can be migrated to format {formats()[-1]}"
                )
            is_recent = any(each > datetime.now(UTC) - LONG_AGO for each in seen)
            if not is_recent or looks * LOOK_SECONDS >= SILENCE_SECONDS:
                _upgrade(connection, current)
                return
        time.sleep(LOOK_SECONDS)  # without the lock, which a heartbeat on SQLite needs


def stored_format(connection: Connection) -> str | None:
    """The database's format, or None if it is empty.

    Raises `SetupError` for a database that this release must not touch.
    """
    if connection.dialect.name == "postgresql":
        encoding = connection.exec_driver_sql("SHOW server_encoding").scalar()
        if encoding != "UTF8":
            raise SetupError(f"its encoding is {encoding}, and names need UTF8")
    tables = sorted(inspect(connection).get_table_names())
    if not tables:
        return None
    current, added = (
        connection.scalar(select(table(name, column("version_num")))) if name in tables else None
        for name in (_VERSION_TABLE, _SECOND_VERSION_TABLE)
    )
    if match_secrets.name not in tables or not re.fullmatch(r"\d{4}", current or ""):
        raise SetupError(f"it belongs to another program, with tables such as {tables[-1]!r}")
    number = f"{int(current or 0) + int(added or 0):04}"
    if number not in formats():
        raise SetupError(
            f"it has format {number}, from a newer release of ciub; "
            f"this release knows formats up to {formats()[-1]}"
        )
    return number


@cache
def formats() -> Sequence[str]:
    """The numbers of this release's migrations, oldest first."""
    scripts = ScriptDirectory.from_config(_config()).walk_revisions()
    return sorted(script.revision for script in scripts)


def _last_heartbeats(connection: Connection) -> list[datetime]:
    existing = inspect(connection).get_table_names()
    tables = (table(name, column("last_seen", UtcDateTime)) for name in _HEARTBEAT_TABLES)
    latest = (select(func.max(each.c.last_seen)) for each in tables if each.name in existing)
    return [found for query in latest if (found := connection.scalar(query))]


def _upgrade(connection: Connection, current: str | None) -> None:
    if current:
        if connection.dialect.name == "sqlite":
            finish_copies(connection)
        connection.exec_driver_sql(f"DROP TABLE IF EXISTS {_SECOND_VERSION_TABLE}")
        command.stamp(_config(connection), current)
    command.upgrade(_config(connection), "head")


def _config(connection: Connection | None = None) -> Config:
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(Path(__file__).parent).replace("%", "%%"))
    return config
