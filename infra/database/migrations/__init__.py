"""Bringing a database up to this release, through Alembic's numbered migrations."""

import re
from functools import cache
from pathlib import Path

from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import Connection, inspect

from infra.database.tables import match_secrets
from infra.errors import SetupError


def migrate(connection: Connection) -> None:
    if stored_format(connection) != known_formats()[-1]:
        command.upgrade(_config(connection), "head")


def stored_format(connection: Connection) -> str | None:
    """The database's last migration, or None if it is empty.

    Raises `SetupError` for a database that this release must not touch.
    """
    if connection.dialect.name == "postgresql":
        encoding = connection.exec_driver_sql("SHOW server_encoding").scalar()
        if encoding != "UTF8":
            raise SetupError(f"its encoding is {encoding}, and names need UTF8")
    tables = sorted(inspect(connection).get_table_names())
    if not tables:
        return None
    formats = MigrationContext.configure(connection).get_current_heads()
    current = formats[0] if formats else ""
    if match_secrets.name not in tables or not re.fullmatch(r"\d{4}", current):
        raise SetupError(f"it belongs to another program, with tables such as {tables[-1]!r}")
    if current not in known_formats():
        raise SetupError(
            f"it has format {current}, from a newer release of ciub; "
            f"this release knows formats up to {known_formats()[-1]}"
        )
    return current


@cache
def known_formats() -> list[str]:
    """The numbers of this release's migrations, oldest first."""
    scripts = ScriptDirectory.from_config(_config()).walk_revisions()
    return sorted(script.revision for script in scripts)


def _config(connection: Connection | None = None) -> Config:
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(Path(__file__).parent).replace("%", "%%"))
    return config
