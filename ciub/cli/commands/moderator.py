"""`ciub moderator`"""

import click

from api.services import Services
from api.usecases import moderation
from api.usecases.permissions import OPERATOR
from ciub.cli.moderating import (
    find_player,
    name_of,
    named,
    on_the_database,
    reason_option,
)


@click.command()
@click.argument("player", required=False)
@click.option("--undo", is_flag=True, help="Dismiss the moderator.")
@reason_option
@on_the_database
async def moderator(services: Services, player: str | None, undo: bool, reason: str) -> None:
    """Appoint a moderator, by name or id. Without one, list the moderators."""
    if player is not None:
        profile = await find_player(services, player)
        await moderation.set_moderator(services, OPERATOR, profile.id, not undo, reason)
        click.echo(f"{named(profile)} is {'no moderator any more' if undo else 'a moderator'}")
    elif undo:
        raise click.UsageError("--undo needs the moderator's name or id")
    else:
        for player_id in await services.community.moderation.moderators():
            click.echo(await name_of(services, player_id))
