"""`ciub delete-message`"""

import click

from api.services import Services
from api.usecases import reporting
from api.usecases.permissions import OPERATOR
from ciub.cli.moderating import (
    on_the_database,
    reason_option,
)


@click.command()
@click.argument("message_id")
@reason_option
@on_the_database
async def delete_message(services: Services, message_id: str, reason: str) -> None:
    """Delete a chat message, by the id that `ciub reports` shows."""
    await reporting.delete_message(services, OPERATOR, message_id, reason)
    click.echo("the message is deleted")
