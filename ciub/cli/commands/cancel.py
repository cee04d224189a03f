"""`ciub cancel`"""

import click

from api.services import Services
from api.usecases import moderation
from api.usecases.permissions import OPERATOR
from ciub.cli.moderating import (
    match_id_in,
    on_the_database,
    reason_option,
    recount,
    tournament_in,
)


@click.command()
@click.argument("match_id", metavar="ID")
@reason_option
@on_the_database
async def cancel(services: Services, match_id: str, reason: str) -> None:
    """Cancel a lobby, a running match or a tournament, or retire a damaged match.

    The cancellation is the match's last event, and changes no rating. A retired match keeps its
    rows, counts in no rating, and no longer fails `ciub audit`. Servers may be running.
    """
    if tournament := await tournament_in(services, match_id):
        await moderation.cancel_any_tournament(services, OPERATOR, tournament, reason)
        click.echo(f"tournament {tournament} is cancelled; its running matches go on")
        return
    parsed = match_id_in(match_id)
    if await moderation.retire_if_damaged(services, OPERATOR, parsed):
        click.echo(f"match {parsed} is damaged, and now retired")
        await recount(services)
    elif refusal := (await moderation.cancel_any_match(services, OPERATOR, parsed, reason)).refusal:
        raise refusal
    else:
        click.echo(f"match {parsed} is cancelled")
