"""`ciub rebuild`"""

import asyncio
from functools import partial

import click
from tqdm import tqdm

from ciub.cli.options import database_option
from domain.printable import printable
from infra.maintenance.mending import take_back_mended
from infra.proofs.tree_check import TreeCheck
from infra.store import Store, open_store
from projections.catalog import PROJECTIONS
from projections.projector import Projector
from projections.rebuild import Rebuild
from projections.tournaments.rows import rebuild_tournaments

_BY_NAME = {kind.name: kind for kind in PROJECTIONS}
_NAMES = [*_BY_NAME, "tournaments"]


@click.command(epilog=f"NAME is one of: {', '.join(_NAMES)}.")
@click.argument(
    "names", metavar="[NAME]...", nargs=-1, type=click.Choice(_NAMES, case_sensitive=False)
)
@database_option
def rebuild(names: tuple[str, ...], database_url: str) -> None:
    """Count projections again from the log: those named, or all.

    Servers can keep running, and show the old figures until the new are whole. An interrupted
    rebuild goes on where it stopped. Damaged matches are left out; a rebuild of all first takes
    back those whose rows have been restored. The tree of results is only compared with the log.
    """
    with open_store(database_url, must_exist=True) as store:
        projector = Projector(store, PROJECTIONS)
        projector.create_tables()
        if not names:
            for match_id in take_back_mended(store.log):
                click.echo(f"match {match_id} is whole again")
        for name in filter(partial(_is_asked_for, names), _NAMES):
            _run(store, projector, name)
            click.echo(f"rebuilt {name}")
        for match_id in store.log.set_aside.unretired:
            click.echo(f"left out match {printable(match_id)}, which is damaged; see ciub audit")
        for match_id, why in TreeCheck(store).misfits():
            if match_id not in store.log.set_aside:
                misfit = f"match {printable(match_id)}: {printable(why)}"
                click.echo(f"the log no longer fits the signed tree, which is kept: {misfit}")


def _is_asked_for(names: tuple[str, ...], name: str) -> bool:
    """A projection is also rebuilt with the one that it counts from."""
    source = _BY_NAME[name].source if name in _BY_NAME else None
    return not names or name in names or (source is not None and source.name in names)


def _run(store: Store, projector: Projector, name: str) -> None:
    if name not in _BY_NAME:
        rebuild_tournaments(store.database)
        return
    if source := _BY_NAME[name].source:
        asyncio.run(projector.advance(source))
    work = Rebuild(store, _BY_NAME[name])
    work.begin()
    start, head = work.position or 0, store.log.head()
    with tqdm(desc=name, initial=start, total=head, unit=" events", unit_scale=True) as bar:
        while work.step():
            bar.update(min(work.position or head, head) - bar.n)
        bar.update(head - bar.n)
