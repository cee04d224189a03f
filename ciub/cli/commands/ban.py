"""`ciub ban`"""

import click

from api.services import Services
from api.usecases import moderation
from api.usecases.permissions import OPERATOR
from ciub.cli.options import database_option, redis_option
from ciub.cli.with_services import with_services
from domain.printable import printable
from domain.refusals import RefusalCode, Refused, quoted
from infra.accounts.accounts import Profile
from infra.ids import parse_player_id


@click.command()
@click.argument("player")
@click.option("--undo", is_flag=True, help="Lift the ban. The account's tokens work again.")
@database_option
@redis_option
def ban(player: str, undo: bool, database_url: str, redis_url: str | None) -> None:
    """Ban an account, by its name or id.

    Its tokens and password stop working, and it leaves its lobbies and resigns its matches.
    Servers may be running: when the command ends, none accepts the account any more.
    """

    async def run(services: Services) -> str:
        profile = await _find(services, player)
        who = f"{printable(profile.name)} ({profile.id})"
        if undo:
            await moderation.unban(services, OPERATOR, profile.id)
            return f"{who} is not banned any more"
        left = len(await moderation.ban(services, OPERATOR, profile.id))
        return f"{who} is banned, and has left {left} {'match' if left == 1 else 'matches'}"

    click.echo(with_services(database_url, redis_url, run))


async def _find(services: Services, text: str) -> Profile:
    """The player with this id or name. An id wins, since anyone can register an id as a name."""
    for player_id in (parse_player_id(text), await services.accounts.find(text)):
        if player_id and (found := await services.accounts.profiles([player_id])):
            return found[player_id]
    raise Refused(RefusalCode.NOT_FOUND, f"no player has the name or id {quoted(text)}")
