"""`ciub clear-title`"""

import click

from api.services import Services
from api.usecases import moderation
from api.usecases.permissions import OPERATOR
from ciub.cli.moderating import (
    match_id_in,
    on_the_database,
    reason_option,
)


@click.command()
@click.argument("match_id")
@reason_option
@on_the_database
async def clear_title(services: Services, match_id: str, reason: str) -> None:
    """Delete the title that a host gave a match."""
    parsed = match_id_in(match_id)
    await moderation.clear_title(services, OPERATOR, parsed, reason)
    click.echo(f"match {parsed} has no title any more")
