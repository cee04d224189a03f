"""Getting a match's record from a file, a database or a server, and its players' names.

The last two import what they need when they are called, so that reading a file starts quickly.
"""

from collections.abc import Collection
from pathlib import Path
from typing import Annotated

import click
import msgspec

from ciub.records.all_results import remote
from ciub.records.files import only_record_in
from ciub.records.server_access import ServerAccess
from domain.match.evolve import BrokenHistory
from domain.match.ids import MatchId, PlayerId
from domain.printable import printable
from domain.record.reader import UnreadableRecord, read_record
from domain.record.record import build_record
from domain.refusals import quoted
from infra.ids import parse_match_id


class _Named(msgspec.Struct):
    id: PlayerId
    name: Annotated[str, msgspec.Meta(max_length=200)]


def is_an_id(source: str) -> bool:
    return bool(parse_match_id(source)) and not Path(source).is_file()


def find_record(source: str, database_url: str, access: ServerAccess | None) -> bytes:
    """The record in the file that is named, or else that of the match with this id."""
    if is_an_id(source):
        return fetch_record(source, database_url, access)
    return only_record_in(source)


def fetch_record(typed_id: str, database_url: str, access: ServerAccess | None) -> bytes:
    """A match's record: from the server if one is given, or else from the database."""
    match_id = parse_match_id(typed_id)
    if match_id is None:
        raise click.UsageError(f"{quoted(typed_id)} is not a match's id, which is a UUID")
    if access is None:
        return _from_database(match_id, database_url)
    return _from_server(match_id, access)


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


def _from_server(match_id: MatchId, access: ServerAccess) -> bytes:
    with remote(access) as server:
        record = server.record(match_id)
    if record is None:
        raise click.ClickException(f"the server has no match {match_id}")
    try:
        sent = read_record(record)
    except UnreadableRecord as error:
        raise click.UsageError(f"the server sent no record: {printable(str(error))}") from None
    if sent.match_id != match_id:
        raise click.UsageError(f"the server sent another match, {quoted(sent.match_id)}")
    return record


def find_names(
    players: Collection[PlayerId], database_url: str, access: ServerAccess | None
) -> dict[PlayerId, str]:
    """The players' present names: from the server if one is given, or else from the database."""
    if access is None:
        return _names_in_database(players, database_url)
    from ciub.auditing.remote_server import PAGE

    with remote(access) as server:
        ids = list(players)[-PAGE:]
        found = server.by_ids("player", ids, "id name", _Named) if ids else []
    return {each.id: each.name for each in found}


def _names_in_database(players: Collection[PlayerId], url: str) -> dict[PlayerId, str]:
    import asyncio

    from infra.accounts.profiles import Profiles
    from infra.store import open_store

    with open_store(url, must_exist=True) as store:
        found = asyncio.run(Profiles(store.database).read(players))
    return {id: profile.name for id, profile in found.items()}
