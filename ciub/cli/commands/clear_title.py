"""`ciub clear-title`"""

import click

from api.services import Services
from api.usecases import moderation
from api.usecases.permissions import OPERATOR
from ciub.cli.moderating import (
    match_id_in,
    on_the_database,
    reason_option,
    tournament_in,
)


@click.command()
@click.argument("match_id", metavar="ID")
@reason_option
@on_the_database
async def clear_title(services: Services, match_id: str, reason: str) -> None:
    """Delete the title of a match or a tournament."""
    if tournament := await tournament_in(services, match_id):
        await moderation.clear_tournament_title(services, OPERATOR, tournament, reason)
        click.echo(f"tournament {tournament} has no title any more")
        return
    parsed = match_id_in(match_id)
    await moderation.clear_title(services, OPERATOR, parsed, reason)
    click.echo(f"match {parsed} has no title any more")
