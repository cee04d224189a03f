"""`ciub analyze`"""

from collections.abc import Iterator

import click
import msgspec

from ciub.cli.options import database_option
from ciub.cli.server_options import record_server_option
from ciub.records.server_access import ServerAccess
from ciub.records.sources import find_record
from domain.analysis.analysis import Analysis, Moment
from domain.analysis.review import analyse
from domain.game.events import MatchFinished, Standing
from domain.printable import printable
from domain.record.reader import UnreadableRecord
from domain.record.verification import Outcome, examine_record


@click.command()
@click.argument("source", metavar="FILE")
@click.option("--json", "as_json", is_flag=True, help="Print the analysis as JSON.")
@database_option
@record_server_option
def analyze(source: str, as_json: bool, database_url: str, access: ServerAccess | None) -> None:
    """Tell luck from skill in a finished match.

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
        click.echo("\n".join(_report(analysis, result.standings)))


def _report(analysis: Analysis, standings: tuple[Standing, ...]) -> Iterator[str]:
    yield "Seat  Rank  Points    Luck    Loss"
    for seat, result in zip(analysis.seats, standings, strict=True):
        yield f"{seat.seat:>4}{result.rank:>6}{result.points:>8}{seat.luck:>+8.2f}{seat.loss:>8.2f}"
    if analysis.moments:
        yield from ("", "Version  Turn  Seat  Points  Moment")
    for each in analysis.moments:
        yield f"{each.version:>7}{each.turn:>6}{each.seat:>6}{each.points:>+8.2f}  {_story(each)}"
    yield from ("", "Turn  Seat    Luck    Loss")
    turns = {turn.turn: (seat.seat, turn) for seat in analysis.seats for turn in seat.turns}
    for number, (mover, turn) in sorted(turns.items()):
        luck = f"{turn.luck:>+8.2f}{'~' if turn.is_sampled else ' '}"
        yield f"{number:>4}{mover:>6}{luck}{turn.loss:>7.2f}"
    yield ""
    yield f"Estimates in points, by method {analysis.method_version}. A ~ marks a sampled figure."


def _story(moment: Moment) -> str:
    if moment.chance is None:
        return f"{moment.move}; better was {moment.better_move}"
    quality, about = "good" if moment.points > 0 else "bad", "~" if moment.is_sampled else ""
    return f"{moment.move}; the chance of a throw so {quality} was {about}{moment.chance:.1%}"
