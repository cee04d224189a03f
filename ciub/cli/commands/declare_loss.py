"""`ciub declare-loss`"""

import click

from api.services import Services
from api.usecases import signing_keys
from api.usecases.permissions import OPERATOR
from ciub.cli.moderating import on_the_database


@click.command()
@on_the_database
async def declare_loss(services: Services) -> None:
    """Announce that the database has lost commits, where no server can tell.

    The log gets a new id, which tells auditors why what is signed from now on may contradict what
    was signed before. Running servers end their subscriptions, and clients read again.
    """
    click.echo(f"the log's id is now {await signing_keys.declare_loss(services, OPERATOR)}")
