"""`ciub backup`"""

from contextlib import closing
from pathlib import Path

import click

from ciub.cli.options import database_option
from infra.database.database import Database
from infra.maintenance.backups import back_up


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
@database_option
def backup(file: Path, database_url: str) -> None:
    """Back up a SQLite database to a new FILE, while the server runs.

    The backup is itself a database: to restore, serve a copy of it.
    """
    with closing(Database(database_url)) as database:
        back_up(database, file.expanduser())
        click.echo(f"backed up {database} to {file}")
