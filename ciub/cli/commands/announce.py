"""`ciub announce`"""

import click

from api.services import Services
from api.usecases import site
from api.usecases.permissions import OPERATOR
from ciub.cli.moderating import on_the_database
from domain.printable import printable


@click.command()
@click.argument("text", nargs=-1)
@click.option("--undo", "--clear", is_flag=True, help="Take the announcement down.")
@on_the_database
async def announce(services: Services, text: tuple[str, ...], undo: bool) -> None:
    """Put a line before every player and visitor, until it is taken down. Without one, show it."""
    if text and undo:
        raise click.UsageError("--undo takes no text")
    if text or undo:
        await site.announce(services, OPERATOR, " ".join(text))
    line = await services.site.announcement.read()
    click.echo(f"the announcement is: {printable(line)}" if line else "there is no announcement")
