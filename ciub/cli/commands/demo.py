"""`ciub demo`"""

import asyncio
import random
from datetime import timedelta

import click
from tqdm import tqdm

from ciub.cli.options import database_option
from ciub.simulation.demo_matches import (
    has_real_accounts,
    play_matches,
    register_players,
    store_match,
)
from infra.errors import SetupError
from infra.proofs.tree_builder import TreeBuilder
from infra.store import Store, open_store
from projections.catalog import PROJECTIONS
from projections.projector import Projector


@click.command(context_settings={"show_default": True})
@click.option("--matches", default=100, type=click.IntRange(1), help="How many to play.")
@click.option(
    "--players", default=24, type=click.IntRange(2, 1_000_000), help="How many accounts to add."
)
@click.option(
    "--weeks", default=8, type=click.IntRange(1, 520), help="How far back the first match lies."
)
@database_option
def demo(matches: int, players: int, weeks: int, database_url: str) -> None:
    """Fill a database with matches that bots really play, to try queries on.

    Its matches count like any others, for good, so it refuses a database that has real accounts.
    """
    with open_store(database_url) as store:
        if has_real_accounts(store):
            raise SetupError(
                f"{store.database} has real accounts, and invented results would stay in it for "
                "good; give the demo a file of its own, with --database sqlite:///demo.db"
            )
        asyncio.run(_fill(store, matches, players, timedelta(weeks=weeks)))
        noun = "match" if matches == 1 else "matches"
        click.echo(f"added {players} players and {matches} {noun} to {store.database}")


async def _fill(store: Store, matches: int, players: int, span: timedelta) -> None:
    projector = Projector(store, PROJECTIONS)
    projector.create_tables()
    played = play_matches(await register_players(store, players), matches, span, random.Random())
    for match in tqdm(played, total=matches, unit=" matches", disable=None):
        store_match(store, match)
        await asyncio.sleep(0)  # so that Ctrl-C is heard
    for kind in PROJECTIONS:
        await projector.up_to_date(kind)
    await TreeBuilder(store).catch_up()
