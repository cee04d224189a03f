"""`ciub rebuild`"""

import click

from ciub.cli.options import database_option
from ciub.rebuilding import Kind, rebuild_projections
from domain.printable import printable
from infra.maintenance.mending import take_back_mended
from infra.proofs.tree_check import TreeCheck
from infra.store import open_store
from projections.catalog import PROJECTIONS
from projections.projector import Projector
from projections.tournaments.rows import rebuild_tournaments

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
        rebuild_projections(store, projector, wanted)
        for kind in wanted:
            click.echo(f"rebuilt {kind.name}")
        if not names or "tournaments" in names:
            rebuild_tournaments(store.database)
            click.echo("rebuilt tournaments")
        for match_id in store.log.set_aside.unretired:
            click.echo(f"left out match {printable(match_id)}, which is damaged; see ciub audit")
        for match_id, why in TreeCheck(store).misfits():
            if match_id not in store.log.set_aside:
                misfit = f"match {printable(match_id)}: {printable(why)}"
                click.echo(f"the log no longer fits the signed tree, which is kept: {misfit}")


def _is_asked_for(names: tuple[str, ...], kind: Kind) -> bool:
    """A projection is also rebuilt with the one that it counts from."""
    return not names or any(each.name in names for each in (kind, kind.source or kind))
