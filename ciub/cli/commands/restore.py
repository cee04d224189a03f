"""`ciub restore`"""

from contextlib import closing
from pathlib import Path

import click

from ciub.auditing.database_audit import audit_database
from ciub.cli.options import database_option
from ciub.rebuilding import build_missing_projections
from infra.database.database import Database
from infra.maintenance.restoring import restore_backup
from infra.store import open_store


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
@database_option
def restore(file: Path, database_url: str) -> None:
    """Restore a backup to a new or empty database, and verify every match in it.

    FILE is from `ciub backup`, or from `pg_dump --format=custom`. Nothing is overwritten. If the
    audit fails, the database is restored all the same, and the exit status is 1.
    """
    with closing(Database(database_url)) as target:
        restore_backup(file.expanduser(), target)
    with open_store(database_url, must_exist=True) as store:
        build_missing_projections(store)
        report = audit_database(store, [], None)
        click.echo(f"restored {file} to {store.database}")
    click.echo("\n".join(report.findings()))
    if report.failures:
        raise click.exceptions.Exit(1)
