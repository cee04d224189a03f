"""`ciub rebuild`"""

import asyncio
from collections.abc import Sequence
from typing import Any, TypeAlias

import click
from tqdm import tqdm

from ciub.cli.options import database_option
from domain.printable import printable
from infra.maintenance.mending import take_back_mended
from infra.proofs.tree_check import TreeCheck
from infra.store import Store, open_store
from projections.catalog import PROJECTIONS
from projections.projection import BaseProjection
from projections.projector import Projector
from projections.rebuild import Rebuild
from projections.tournaments.rows import rebuild_tournaments

_Kind: TypeAlias = type[BaseProjection[Any]]

_NAMES = [*(kind.name for kind in PROJECTIONS), "tournaments"]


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
        wanted = [kind for kind in PROJECTIONS if _is_asked_for(names, kind)]
        _run(store, [kind for kind in wanted if not kind.source])
        for source in {kind.source for kind in wanted if kind.source}:
            asyncio.run(projector.advance(source))
        _run(store, [kind for kind in wanted if kind.source])
        if not names or "tournaments" in names:
            rebuild_tournaments(store.database)
            click.echo("rebuilt tournaments")
        for match_id in store.log.set_aside.unretired:
            click.echo(f"left out match {printable(match_id)}, which is damaged; see ciub audit")
        for match_id, why in TreeCheck(store).misfits():
            if match_id not in store.log.set_aside:
                misfit = f"match {printable(match_id)}: {printable(why)}"
                click.echo(f"the log no longer fits the signed tree, which is kept: {misfit}")


def _is_asked_for(names: tuple[str, ...], kind: _Kind) -> bool:
    """A projection is also rebuilt with the one that it counts from."""
    return not names or any(each.name in names for each in (kind, kind.source or kind))


def _run(store: Store, kinds: Sequence[_Kind]) -> None:
    """Rebuilds them side by side, so that a match that several need is read once."""
    if not kinds:
        return
    rebuilds = {kind.name: Rebuild(store, kind) for kind in kinds}
    for each in rebuilds.values():
        each.begin()
    head = store.log.head()
    positions = {name: each.position or 0 for name, each in rebuilds.items()}
    title, start = ", ".join(rebuilds), min(positions.values())
    with tqdm(desc=title, initial=start, total=head, unit=" events", unit_scale=True) as bar:
        while positions:
            name = min(positions, key=positions.__getitem__)
            if rebuilds[name].step():
                positions[name] = rebuilds[name].position or head
            else:
                del positions[name]
            bar.update(min([head, *positions.values()]) - bar.n)
    for name in rebuilds:
        click.echo(f"rebuilt {name}")
