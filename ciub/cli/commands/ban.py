"""`ciub ban`"""

import asyncio

import click

from api.services import Services
from api.usecases import moderation
from api.usecases.permissions import OPERATOR
from ciub.cli.moderating import (
    find_player,
    named,
    on_the_database,
    reason_option,
    recount,
    so_many_matches,
)
from domain.match.ids import MatchId
from infra.accounts.accounts import REVOCATION_SECONDS, Profile


@click.command()
@click.argument("player")
@click.option("--void", is_flag=True, help="Also void all of the player's rated matches.")
@click.option("--undo", is_flag=True, help="Lift the ban. The account's tokens work again.")
@reason_option
@on_the_database
async def ban(services: Services, player: str, void: bool, undo: bool, reason: str) -> None:
    """Ban an account, by its name or id.

    Its tokens and password stop working, and it leaves its matches and the leaderboards.
    Servers may be running: when the command ends, none accepts the account any more.
    """
    if void and undo:
        raise click.UsageError("--undo takes no --void; restore matches with ciub void --undo")
    profile = await find_player(services, player)
    if undo:
        await moderation.unban(services, OPERATOR, profile.id, reason)
        click.echo(f"{named(profile)} is not banned any more")
        return
    if void and profile.is_deleted:
        _, voided = await moderation.ban(services, OPERATOR, profile.id, reason, void=True)
    else:
        voided = await _ban(services, profile, reason, void)
    if void:
        click.echo(f"voided {so_many_matches(len(voided))}")
        await recount(services)


async def _ban(services: Services, profile: Profile, reason: str, void: bool) -> list[MatchId]:
    first = await moderation.ban(services, OPERATOR, profile.id, reason, void=void)
    # Until then a server may still trust a token, and the player could take another seat.
    await asyncio.sleep(REVOCATION_SECONDS)
    left, voided = await moderation.ban(services, OPERATOR, profile.id, reason, void=void)
    count = so_many_matches(len(first.left + left))
    click.echo(f"{named(profile)} is banned, and has left {count}")
    return first.voided + voided
