"""What the commands of moderation share."""

from collections.abc import Callable, Coroutine
from functools import wraps
from typing import Any

import click

from api.services import Services
from api.usecases.permissions import OPERATOR
from api.usecases.upkeep import recount_now
from ciub.cli.options import database_option, redis_option
from ciub.cli.with_services import with_services
from domain.match.ids import MatchId, PlayerId, TournamentId
from domain.printable import printable
from domain.reasons import Reason
from domain.refusals import Refused
from infra.accounts.accounts import Profile
from infra.ids import match_id_in_link, parse_match_id, parse_player_id, parse_tournament_id

reason_option = click.option(
    "--reason", default="", metavar="TEXT", help="Why, for the moderators' list of acts."
)


def on_the_database(command: Callable[..., Coroutine[Any, Any, None]]) -> Callable[..., None]:
    """Adds --database and --redis, and runs an async command, which gets the services first."""

    @database_option
    @redis_option
    @wraps(command)
    def run(database_url: str, redis_url: str | None, **arguments: object) -> None:
        with_services(database_url, redis_url, lambda services: command(services, **arguments))

    return run


async def find_player(services: Services, text: str) -> Profile:
    """The player with this id or name. An id wins, since anyone can register an id as a name."""
    for player_id in (parse_player_id(text), await services.accounts.find(text)):
        if player_id and (found := await services.accounts.profiles([player_id])):
            return found[player_id]
    raise Refused(Reason.UNKNOWN_PLAYER, text=text)


def match_id_in(text: str) -> MatchId:
    """The id in this text, which is one or is a link to the match."""
    if match_id := parse_match_id(text) or match_id_in_link(text):
        return match_id
    raise Refused(Reason.UNKNOWN_MATCH_ID, id=text)


async def tournament_in(services: Services, text: str) -> TournamentId | None:
    """The tournament whose id or link this is, if there is one."""
    id = parse_tournament_id(text)
    return id if id and await services.tournaments.secrets([id]) else None


def named(profile: Profile) -> str:
    return f"{printable(profile.name)} ({profile.id})"


async def name_of(services: Services, player_id: PlayerId) -> str:
    return named(await find_player(services, player_id))


def so_many_matches(count: int) -> str:
    return f"{count} {'match' if count == 1 else 'matches'}"


async def recount(services: Services) -> None:
    """Makes the figures honour every void before the command ends, with or without a server."""
    notice = "counting the ratings again; if you interrupt this, a server goes on with it"
    if await recount_now(services, OPERATOR, on_start=lambda: click.echo(notice)):
        click.echo("the ratings are up to date")
