"""Finding players by the start of any word of their name."""

from typing import Final, NamedTuple

from sqlalchemy import Connection, delete, exists, func, insert, select, tuple_

from domain.match.ids import PlayerId
from infra.accounts.names import lookup_key, name_parts, search_key
from infra.accounts.profiles import BOTS_BY_KEY
from infra.database import tables

_LAST_CHARACTER: Final = "\U0010ffff"
_parts: Final = tables.name_parts


class Found(NamedTuple):
    """A player, in the order of a search: by their name from the `word` that was found on."""

    part: str
    word: int
    id: PlayerId


def set_name(connection: Connection, player_id: PlayerId, name: str) -> None:
    """Makes a player findable under this name, and under no other."""
    connection.execute(delete(_parts).where(_parts.c.account_id == player_id))
    rows = [{"part": part, "word": word} for word, part in enumerate(name_parts(name))]
    connection.execute(insert(_parts).values(account_id=player_id), rows)


def search(connection: Connection, text: str, limit: int, after: Found | None) -> list[Found]:
    """A page of the players and the server's bots that the text finds, each once."""
    if not lookup_key(text) or not (start := search_key(text)):
        return []
    end, other = start + _LAST_CHARACTER, _parts.alias().c
    first = Found(start, -1, PlayerId(""))
    after = max(after or first, first)
    is_found_earlier = exists().where(
        other.account_id == _parts.c.account_id,
        other.word < _parts.c.word,
        func.substr(other.part, 1, len(start)) == start,
    )
    query = select(_parts).where(tuple_(*_parts.c) > after, _parts.c.part < end, ~is_found_earlier)
    people = [Found(*row) for row in connection.execute(query.order_by(*_parts.c).limit(limit))]
    bots = (_first_match(name, id, start) for name, id in BOTS_BY_KEY.items())
    return sorted([*people, *(bot for bot in bots if bot and bot > after)])[:limit]


def _first_match(name: str, id: PlayerId, start: str) -> Found | None:
    parts = enumerate(name_parts(name))
    return next((Found(part, word, id) for word, part in parts if part.startswith(start)), None)
