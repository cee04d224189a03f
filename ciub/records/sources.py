"""Getting a match's record from a file, a database or a server.

The last two import what they need when they are called, so that reading a file starts quickly.
"""

from contextlib import closing
from pathlib import Path

import click

from ciub.records.files import only_record_in
from domain.match.evolve import BrokenHistory
from domain.match.ids import MatchId
from domain.printable import printable
from domain.record.reader import UnreadableRecord, read_record
from domain.record.record import build_record
from domain.refusals import quoted
from infra.ids import parse_match_id

record_server_option = click.option(
    "--server",
    "server_url",
    metavar="URL",
    help="Download the match from this server instead of reading a database.",
)


def find_record(source: str, database_url: str, server_url: str | None) -> bytes:
    """The record in the file that is named, or else that of the match with this id."""
    if parse_match_id(source) and not Path(source).is_file():
        return fetch_record(source, database_url, server_url)
    return only_record_in(source)


def fetch_record(typed_id: str, database_url: str, server_url: str | None) -> bytes:
    """A match's record: from the server if one is given, or else from the database."""
    match_id = parse_match_id(typed_id)
    if match_id is None:
        raise click.UsageError(f"{quoted(typed_id)} is not a match's id, which is a UUID")
    if server_url is None:
        return _from_database(match_id, database_url)
    return _from_server(match_id, server_url)


def _from_database(match_id: MatchId, url: str) -> bytes:
    from infra.store import open_store

    with open_store(url, must_exist=True) as (database, log):
        rows = log.rows(match_id)
    if not rows:
        raise click.ClickException(f"there is no match {match_id} in {database}")
    try:
        return build_record([row.stored for row in rows])
    except BrokenHistory:
        raise click.ClickException("the match's first event is damaged; run ciub audit") from None


def _from_server(match_id: MatchId, url: str) -> bytes:
    from ciub.auditing.remote_server import RemoteServer, ServerFailure

    try:
        with closing(RemoteServer(url)) as server:
            record = server.record(match_id)
        if record is None:
            raise click.ClickException(f"the server has no match {match_id}")
        sent = read_record(record)
    except ServerFailure as error:
        raise click.ClickException(str(error)) from None
    except UnreadableRecord as error:
        raise click.ClickException(f"the server sent no record: {printable(str(error))}") from None
    if sent.match_id != match_id:
        raise click.ClickException(f"the server sent another match, {quoted(sent.match_id)}")
    return record
