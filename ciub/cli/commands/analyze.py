"""`ciub analyze`"""

import click
import msgspec

from ciub.cli.analysis_text import analysis_text
from ciub.cli.options import database_option
from ciub.cli.server_options import record_server_option
from ciub.records.server_access import ServerAccess
from ciub.records.sources import find_record
from domain.analysis.review import analyse
from domain.game.events import MatchFinished
from domain.printable import printable
from domain.record.reader import UnreadableRecord
from domain.record.verification import Outcome, examine_record


@click.command()
@click.argument("source", metavar="FILE")
@click.option("--json", "as_json", is_flag=True, help="Print the analysis as JSON.")
@database_option
@record_server_option
def analyze(source: str, as_json: bool, database_url: str, access: ServerAccess | None) -> None:
    """Review a finished match: the chances to win, and each seat's worst choices.

    FILE is a record, or - for standard input. It needs no server, unless FILE is a match's id.
    """
    try:
        verdict, entries = examine_record(find_record(source, database_url, access))
    except UnreadableRecord as error:
        raise click.ClickException(printable(f"{source}: {error}")) from None
    if verdict.outcome in (Outcome.INVALID, Outcome.UNREADABLE):
        raise click.ClickException(f"the record is {verdict.outcome}: {verdict.message}")
    if not isinstance(result := entries[-1].event, MatchFinished):
        ending = "was cancelled" if verdict.outcome is Outcome.VALID else "has not ended"
        raise click.ClickException(f"the match {ending}, and only a finished one has an analysis")
    analysis = analyse(entries)
    if as_json:
        click.echo(msgspec.json.format(msgspec.json.encode(analysis)))
    else:
        click.echo("\n".join(analysis_text(analysis, result.standings)))
