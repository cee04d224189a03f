"""`ciub replay`"""

from collections.abc import Iterable, Mapping, Sequence

import click
from click.core import ParameterSource

from ciub.cli.match_text import snapshot, transcript
from ciub.cli.options import database_option
from ciub.cli.server_options import record_server_option
from ciub.records.server_access import ServerAccess
from ciub.records.sources import find_names, find_record, is_an_id
from domain.match import evolve
from domain.match.entry import Entry, decode_entry
from domain.match.events import PlayerJoined
from domain.match.ids import PlayerId
from domain.printable import printable
from domain.record.reader import UnreadableRecord, read_record
from domain.record.verification import Outcome, verify_record


@click.command()
@click.argument("source", metavar="MATCH_OR_FILE")
@click.option(
    "--at",
    "version",
    metavar="VERSION",
    type=click.IntRange(min=1),
    help="Print the position after this event.",
)
@database_option
@record_server_option
def replay(
    source: str, version: int | None, database_url: str, access: ServerAccess | None
) -> None:
    """Print a match turn by turn, or one of its positions.

    MATCH_OR_FILE is a match's id, a record's file, or - for standard input. A false record is
    printed only as far as its first bad event. Times are in UTC. With an id, or a server or
    database that you name, the players' names are shown too.
    """
    try:
        raw = find_record(source, database_url, access)
        events = read_record(raw).events
    except UnreadableRecord as error:
        raise click.ClickException(printable(f"{source}: {error}")) from None
    verdict = verify_record(raw)
    entries = [decode_entry(event) for event in events[: verdict.events_checked]]
    names: Mapping[PlayerId, str] = {}
    database_source = click.get_current_context().get_parameter_source("database_url")
    if is_an_id(source) or access or database_source is ParameterSource.COMMANDLINE:
        players = [each.event.player for each in entries if isinstance(each.event, PlayerJoined)]
        names = find_names(dict.fromkeys(players), database_url, access)
    if version is None:
        _print(transcript(entries, names))
    elif version <= len(entries):
        _print(_position_after(version, entries, names))
    if verdict.outcome in (Outcome.INVALID, Outcome.UNREADABLE):
        raise click.ClickException(f"the record is {verdict.outcome}: {verdict.message}")
    if version is not None and version > len(entries):
        raise click.UsageError(f"--at must be from 1 to {len(entries)}, the match's last version")


def _position_after(
    version: int, entries: Sequence[Entry], names: Mapping[PlayerId, str]
) -> list[str]:
    following = entries[version] if version < len(entries) else None
    # Without its seed, a live match's record is checked only for its chain, and can hold anything.
    try:
        match = evolve.replay(entries[:version])
        return list(snapshot(match, entries[version - 1], following, names))
    except (evolve.BrokenHistory, LookupError, ValueError):
        raise click.ClickException("the record's events do not make a position") from None


def _print(lines: Iterable[str]) -> None:
    for line in lines:
        click.echo(printable(line))
