"""`ciub copy`"""

import click

from ciub.cli.options import database_option
from ciub.rebuilding import build_missing_projections
from infra.database.url import parse_database_url
from infra.errors import SetupError
from infra.maintenance.copying import copy_database
from infra.store import open_store


@click.command()
@database_option
@click.option("--to", "target_url", metavar="URL", required=True, help="An empty database.")
def copy(database_url: str, target_url: str) -> None:
    """Copy a whole installation to another database, and verify the copy.

    Either can be SQLite or PostgreSQL. To move, stop the servers first: the exit status is 3 if
    matches went on in the original meanwhile.
    """
    if parse_database_url(database_url) == parse_database_url(target_url):
        raise SetupError("--database and --to name the same database")
    with open_store(database_url, must_exist=True) as source, open_store(target_url) as target:
        copied = copy_database(source.database, target.database)
        for name, count in copied.rows.items():
            click.echo(f"{name}: {count} copied and verified")
        build_missing_projections(target)
        click.echo(f"projections: built\ncopied {source.database} to {target.database}")
        if source.log.head() > copied.head:
            warning = "the original is in use, and has events that the copy lacks"
            click.echo(f"ciub: {warning}; to move, stop it and copy to an empty database", err=True)
            raise click.exceptions.Exit(3)
