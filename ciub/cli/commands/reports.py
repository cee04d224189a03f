"""`ciub reports`"""

import click

from api.services import Services
from api.usecases import reporting
from api.usecases.permissions import OPERATOR
from ciub.cli.moderating import (
    find_player,
    name_of,
    on_the_database,
    reason_option,
)
from domain.printable import printable
from infra.database.microseconds import from_microseconds


@click.command()
@click.option("--close", "report_id", metavar="ID", help="Close this report, and list nothing.")
@reason_option
@on_the_database
async def reports(services: Services, report_id: str | None, reason: str) -> None:
    """List the open reports, oldest first, each with the chat or the matches that it shows."""
    if report_id is not None:
        await reporting.close_report(services, OPERATOR, report_id, reason)
        click.echo("the report is closed")
        return
    for report in await reporting.list_reports(services, OPERATOR, None):
        click.echo(f"report {report.id}, {from_microseconds(report.filed):%Y-%m-%d %H:%M} UTC")
        by = "the server" if report.is_automatic else await name_of(services, report.reporter_id)
        click.echo(f"  by     {by}")
        click.echo(f"  about  {await name_of(services, report.player_id)}")
        click.echo(f"  reason {printable(report.reason)}")
        for match_id in filter(None, [report.match_id, *report.matches]):
            click.echo(f"  match  {match_id}")
        chat = await reporting.evidence(services, report)
        for message in chat:
            author = await find_player(services, message.author_id)
            mark = ">" if message.id == report.message_id else " "
            click.echo(f"  {mark} {message.id} {printable(author.name)}: {printable(message.text)}")
        if report.message_id not in (None, *(message.id for message in chat)):
            click.echo("  > the reported message has been deleted")
