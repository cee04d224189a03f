"""Getting a match's record from a file, a database or a server.

The last two import what they need when they are called, so that checking a file starts quickly.
"""

import sys
from contextlib import closing
from pathlib import Path

import click

from domain.match.evolve import BrokenHistory
from domain.match.ids import MatchId
from domain.printable import printable
from domain.record.reader import MAX_RECORD_BYTES, UnreadableRecord, read_record
from domain.record.record import build_record
from domain.refusals import quoted
from infra.ids import parse_match_id

record_server_option = click.option(
    "--server",
    "server_url",
    metavar="URL",
    help="Download the match from this server instead of reading a database.",
)


def read_file(name: str) -> bytes:
    """The bytes of a file, or of standard input for `-`.

    Of a huge file, it reads just enough for `read_record` to refuse it.
    """
    try:
        if name == "-":
            return sys.stdin.buffer.read(MAX_RECORD_BYTES + 1)
        with Path(name).open("rb") as file:
            return file.read(MAX_RECORD_BYTES + 1)
    except OSError as error:
        raise UnreadableRecord(f"the file cannot be read: {error.strerror}") from None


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
