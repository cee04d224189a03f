"""`ciub rebuild`"""

import click
from tqdm import tqdm

from ciub.cli.options import database_option
from domain.match.entry import UnreadableEntry
from infra.store import Store, open_store
from projections.catalog import PROJECTIONS
from projections.projector import Projector
from projections.rebuild import Rebuild

_BY_NAME = {kind.name: kind for kind in PROJECTIONS}


@click.command(epilog=f"NAME is one of: {', '.join(_BY_NAME)}.")
@click.argument(
    "names", metavar="[NAME]...", nargs=-1, type=click.Choice(list(_BY_NAME), case_sensitive=False)
)
@database_option
def rebuild(names: tuple[str, ...], database_url: str) -> None:
    """Count projections again from the log: those named, or all.

    Servers can keep running, and show the old figures until the new are whole. An interrupted
    rebuild goes on where it stopped.
    """
    with open_store(database_url, must_exist=True) as store:
        Projector(store, PROJECTIONS).create_tables()
        for name in dict.fromkeys(names or _BY_NAME):
            try:
                _run(store, name)
            except UnreadableEntry as error:
                raise click.ClickException(
                    f"{name} keeps its old figures, since an event cannot be read: {error}; "
                    "ciub audit names the match"
                ) from error
            click.echo(f"rebuilt {name}")


def _run(store: Store, name: str) -> None:
    work = Rebuild(store, _BY_NAME[name])
    work.begin()
    start, head = work.position or 0, store.log.head()
    with tqdm(desc=name, initial=start, total=head, unit=" events", unit_scale=True) as bar:
        while work.step():
            bar.update(min(work.position or head, head) - bar.n)
        bar.update(head - bar.n)
