"""Getting the records of all public results, from a database or a server.

Each source imports what it needs when it is opened.
"""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import TYPE_CHECKING

import click
import msgspec

from ciub.records.files import RecordLine
from ciub.records.server_access import ServerAccess
from domain.match.ids import MatchId

if TYPE_CHECKING:
    from ciub.auditing.remote_server import RemoteServer


def all_records(
    database_url: str, access: ServerAccess | None, after: str | None
) -> Iterator[RecordLine]:
    """In the order of `results`: from the server if one is given, or else from the database."""
    return _from_server(access, after) if access else _from_database(database_url, after)


def has_result(
    database_url: str, access: ServerAccess | None, match_id: MatchId, head: str
) -> bool:
    """Whether the same source has this match, with this last hash."""
    if access:
        with remote(access) as server:
            return head.encode() in (server.record(match_id) or b"")
    from infra.store import open_store

    with open_store(database_url, must_exist=True) as store:
        ending = store.log.last_events([match_id]).get(match_id)
    return ending is not None and ending.hash == head


def _from_database(url: str, after: str | None) -> Iterator[RecordLine]:
    from infra.cursors import result_before
    from infra.matches.record_lines import finished_in_log, record_line
    from infra.store import open_store

    with open_store(url, must_exist=True) as store:
        for match_id in finished_in_log(store, result_before(after)):
            if line := record_line(store, match_id):
                yield msgspec.json.decode(line, type=RecordLine)
            else:
                click.echo(f"ciub: match {match_id} is damaged, and is left out", err=True)


def _from_server(access: ServerAccess, after: str | None) -> Iterator[RecordLine]:
    with remote(access) as server:
        yield from server.records(after)


@contextmanager
def remote(access: ServerAccess) -> Iterator["RemoteServer"]:
    """A server, whose failures within the block end the command."""
    from ciub.auditing.remote_server import RemoteServer, ServerFailure

    try:
        with closing(RemoteServer(*access)) as server:
            yield server
    except ServerFailure as error:
        raise click.UsageError(str(error)) from None
