"""Getting the records of all finished matches, from a database or a server.

Each source imports what it needs when it is opened.
"""

from collections.abc import Iterator
from contextlib import closing

import click
import msgspec

from ciub.record_files import RecordLine


def all_records(
    database_url: str, server_url: str | None, after: str | None
) -> Iterator[RecordLine]:
    """In the order of `results`: from the server if one is given, or else from the database."""
    return _from_server(server_url, after) if server_url else _from_database(database_url, after)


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


def _from_server(url: str, after: str | None) -> Iterator[RecordLine]:
    from ciub.auditing.remote_server import RemoteServer, ServerFailure

    try:
        with closing(RemoteServer(url)) as server:
            yield from server.records(after)
    except ServerFailure as error:
        raise click.ClickException(str(error)) from None
