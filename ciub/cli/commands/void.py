"""`ciub void`"""

import click

from api.services import Services
from api.usecases import moderation
from api.usecases.permissions import OPERATOR
from ciub.cli.moderating import (
    match_id_in,
    on_the_database,
    reason_option,
    recount,
)
from domain.refusals import Refused


@click.command()
@click.argument("match_ids", metavar="MATCH_ID...", nargs=-1, required=True)
@click.option("--undo", is_flag=True, help="Restore the matches, so that they count again.")
@reason_option
@on_the_database
async def void(services: Services, match_ids: tuple[str, ...], undo: bool, reason: str) -> None:
    """Take finished matches out of all ratings, statistics and records.

    Their records stay as they are. The figures are then counted again, once, while play goes on.
    """
    act = moderation.restore_match if undo else moderation.void_match
    for match_id in [match_id_in(each) for each in match_ids]:
        try:
            await act(services, OPERATOR, match_id, reason)
        except Refused as refusal:
            raise click.ClickException(f"stopped at match {match_id}: {refusal}") from None
        click.echo(f"match {match_id} {'counts' if undo else 'is void'}")
    await recount(services)
