"""`ciub erase`"""

import click

from api.services import Services
from api.usecases import moderation
from api.usecases.permissions import OPERATOR
from ciub.cli.moderating import (
    find_player,
    named,
    on_the_database,
)


@click.command()
@click.argument("player")
@click.option("--yes", is_flag=True, help="Do not ask first.")
@on_the_database
async def erase(services: Services, player: str, yes: bool) -> None:
    """Erase an account for good, as its owner can with deleteAccount."""
    profile = await find_player(services, player)
    if not yes:
        click.confirm(f"Erase {named(profile)}? That cannot be undone", abort=True)
    await moderation.erase(services, OPERATOR, profile.id)
    await services.accounts.scrubber.finish()
    click.echo(f"player {profile.id} is erased")
