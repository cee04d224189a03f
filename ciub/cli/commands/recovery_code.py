"""`ciub recovery-code`"""

import click

from api.services import Services
from api.usecases import moderation
from api.usecases.permissions import OPERATOR
from ciub.cli.moderating import (
    find_player,
    named,
    on_the_database,
    reason_option,
)


@click.command()
@click.argument("player")
@reason_option
@on_the_database
async def recovery_code(services: Services, player: str, reason: str) -> None:
    """Print a one-time code with which a player sets a new password.

    Whoever has it can take the account, so first make sure who is asking. It replaces any earlier
    code.
    """
    profile = await find_player(services, player)
    code = await moderation.issue_recovery_code(services, OPERATOR, profile.id, reason)
    click.echo(f"the recovery code of {named(profile)}, which works once:", err=True)
    click.echo(code)
