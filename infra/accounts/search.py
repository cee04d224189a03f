"""Finding players by the start of their name."""

from typing import Final, NamedTuple

from sqlalchemy import Connection, select

from domain.match.ids import PlayerId
from infra.accounts.names import lookup_key
from infra.accounts.profiles import BOTS_BY_KEY
from infra.database.tables import accounts

_LAST_CHARACTER: Final = "\U0010ffff"


class Found(NamedTuple):
    """A player, under the key that names are compared and ordered by."""

    name_key: str
    id: PlayerId


def search(connection: Connection, text: str, limit: int, after: str | None) -> list[Found]:
    """A page of the players and the server's bots whose name starts with the text."""
    if (start := lookup_key(text)) is None:
        return []
    key, after = accounts.c.name_key, after or ""
    ordered = key.collate("C") if connection.dialect.name == "postgresql" else key
    query = select(key, accounts.c.id).where(
        ordered >= start, ordered > after, ordered < start + _LAST_CHARACTER
    )
    people = connection.execute(query.order_by(ordered).limit(limit))
    bots = [bot for bot in BOTS_BY_KEY.items() if bot[0].startswith(start) and bot[0] > after]
    return sorted(Found(*each) for each in [*people, *bots])[:limit]
