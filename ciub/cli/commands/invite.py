"""`ciub invite`"""

import click

from api.services import Services
from api.usecases import site
from api.usecases.permissions import OPERATOR
from ciub.cli.moderating import name_of, on_the_database
from ciub.cli.options import WholeNumber, setting
from ciub.cli.public_url import public_url_option
from ciub.settings import Settings
from infra.accounts.invites import MOST_DAYS, MOST_USES, USUAL_DAYS, Invite


@click.command()
@click.option(
    "--uses",
    type=WholeNumber(1, MOST_USES),
    default=1,
    show_default=True,
    help="How many accounts.",
)
@click.option(
    "--days",
    type=WholeNumber(1, MOST_DAYS),
    default=USUAL_DAYS,
    show_default=True,
    help="How long.",
)
@click.option("--list", "lists", is_flag=True, help="List the open invitations instead.")
@click.option("--withdraw", metavar="ID", help="End the invitation with this id instead.")
@public_url_option
@setting(
    "CIUB_PORT",
    "--port",
    type=WholeNumber(0, 65535),
    default=Settings.port,
    help="The link's port on this machine, if there is no public URL.",
)
@on_the_database
async def invite(
    services: Services,
    uses: int,
    days: int,
    lists: bool,
    withdraw: str | None,
    public_url: str,
    port: int,
) -> None:
    """Print a link with which a newcomer registers, and last of all its code."""
    if withdraw is not None:
        await site.withdraw_invite(services, OPERATOR, withdraw)
        click.echo("the invitation is withdrawn")
    elif lists:
        for each in await site.list_invites(services, OPERATOR, None, None):
            maker = await name_of(services, each.created_by) if each.created_by else "the operator"
            click.echo(f"{each.id}  {_terms(each)}, by {maker}")
    else:
        made, code = await site.create_invite(services, OPERATOR, uses, days)
        click.echo(f"{public_url or f'http://{Settings.host}:{port}'}/#/join?code={code}")
        click.echo(f"{_terms(made)}; the code is {code}")


def _terms(invite: Invite) -> str:
    accounts = "1 account" if invite.uses_left == 1 else f"{invite.uses_left} accounts"
    return f"for {accounts}, until {invite.expires_at:%Y-%m-%d %H:%M} UTC"
