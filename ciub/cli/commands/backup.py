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
    """Back up the database to a new FILE, while the server runs. A name in .gz compresses it.

    The backup is a SQLite database, whichever kind it is of. `ciub restore` puts it back.
    """
    with closing(Database(database_url)) as database:
        back_up(database, file.expanduser())
        click.echo(f"backed up {database} to {file}")
