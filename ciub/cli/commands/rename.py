"""`ciub rename`"""

import click

from api.services import Services
from api.usecases import moderation
from api.usecases.permissions import OPERATOR
from ciub.cli.moderating import (
    find_player,
    name_of,
    on_the_database,
    reason_option,
)
from domain.printable import printable


@click.command()
@click.argument("player")
@click.argument("name", required=False)
@reason_option
@on_the_database
async def rename(services: Services, player: str, name: str | None, reason: str) -> None:
    """Give an account another name: NAME, or else a plain one."""
    profile = await find_player(services, player)
    await moderation.rename(services, OPERATOR, profile.id, name, reason)
    click.echo(f"{printable(profile.name)} is now {await name_of(services, profile.id)}")
