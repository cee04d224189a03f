"""Reading the events of all matches in order: past a damaged match, but not past a newer one."""

from collections.abc import Callable, Collection
from typing import Generic, NamedTuple, TypeVar

from domain.match.events import Event
from domain.match.ids import MatchId
from infra.errors import DamagedMatch, NeedsNewerRelease
from infra.event_log.log import EventLog
from infra.event_log.rows import LoggedEntry

T = TypeVar("T")


class Tail(NamedTuple, Generic[T]):
    """What a reader makes of the events up to the position `reached`, with their matches.

    `obstacle` is the match of the next event, if that needs a newer release.
    """

    items: list[tuple[MatchId, T]]
    reached: int
    obstacle: MatchId | None = None


def read_tail(
    log: EventLog,
    types: Collection[type[Event]],
    prepare: Callable[[LoggedEntry], T],
    *,
    after: int,
    up_to: int,
    limit: int,
) -> Tail[T]:
    """Reads up to `limit` events of these types between two positions, and prepares each."""
    rows = log.tail_rows(after, limit, types, up_to)
    items: list[tuple[MatchId, T]] = []
    for position, row in rows:
        try:
            with log.examining(row.match_id):
                logged = LoggedEntry(position, row.match_id, row.decode())
                items.append((row.match_id, prepare(logged)))
        except DamagedMatch:
            continue
        except NeedsNewerRelease:
            return Tail(items, position - 1, row.match_id)
    return Tail(items, rows[-1][0] if len(rows) == limit else up_to)
