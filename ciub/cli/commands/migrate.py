"""`ciub migrate`"""

import click

from ciub.cli.options import database_option
from infra.database.migrations import formats
from infra.store import open_store


@click.command()
@database_option
def migrate(database_url: str) -> None:
    """Create the database's tables, or bring them up to this release. Stop all servers first."""
    with open_store(database_url) as store:
        click.echo(f"{store.database} is up to date, at format {formats()[-1]}")
