"""`ciub acts`"""

import click

from api.services import Services
from api.usecases import moderation
from api.usecases.permissions import OPERATOR
from ciub.cli.moderating import (
    find_player,
    name_of,
    on_the_database,
)
from ciub.cli.options import WholeNumber
from domain.printable import printable
from infra.ids import match_id_in_link, parse_id
from infra.moderation.acts import ActKind


@click.command()
@click.argument("about", metavar="[PLAYER_OR_MATCH]", required=False)
@click.option(
    "--last", type=WholeNumber(1, 10_000), default=50, show_default=True, help="How many."
)
@on_the_database
async def acts(services: Services, about: str | None, last: int) -> None:
    """List what the moderators and the operator have done, newest first. Times are in UTC."""
    subject = about and (
        parse_id(about) or match_id_in_link(about) or (await find_player(services, about)).id
    )
    for act in await moderation.list_acts(services, OPERATOR, last, None, subject):
        target = f"match {act.match_id}" if act.match_id else f"tournament {act.tournament_id}"
        if act.player_id:
            target = await name_of(services, act.player_id)
        by = await name_of(services, act.by) if act.by else "the operator"
        if act.kind is ActKind.LAPSE_REPORT:
            by = "their erasure"
        why = f": {printable(act.reason)}" if act.reason else ""
        click.echo(f"{act.at:%Y-%m-%d %H:%M:%S} {act.kind.name} {target}, by {by}{why}")
