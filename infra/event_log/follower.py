"""Reading the events of all matches in order, from a position on.

Whatever reads the log that way has a `Follower`. They differ in where they keep their position:
a projection with its rows, a `Reactor` in memory or in a table, the tree and the archive in their
last rows, and an export or the feed in a cursor.
"""

from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from typing import NamedTuple, TypeVar

from domain.match.events import Event
from domain.match.ids import MatchId
from infra.errors import DamagedMatch
from infra.event_log.log import EventLog
from infra.event_log.rows import EventRow, LoggedEntry

T = TypeVar("T")


class Batch(NamedTuple):
    """Rows with their positions: all up to `reached`, of a log that went on to `end`."""

    rows: list[tuple[int, EventRow]]
    reached: int
    end: int

    @property
    def has_more(self) -> bool:
        return self.reached < self.end


class Follower:
    """Reads the events of some types, up to `size` at a time. Its methods block."""

    def __init__(self, log: EventLog, types: Collection[type[Event]], size: int = 500) -> None:
        self._log = log
        self._types = types
        self._size = size

    def read(self, after: int, up_to: int | None = None) -> Batch:
        """The next batch above a position. By default it goes no further than the present head."""
        end = self._log.head() if up_to is None else up_to
        if end <= after:
            return Batch([], after, after)
        rows = self._log.tail_rows(after, self._size, self._types, end)
        return Batch(rows, rows[-1][0] if len(rows) == self._size else end, end)

    def read_all(self, after: int, up_to: int | None = None) -> Iterator[Batch]:
        yield (batch := self.read(after, up_to))
        while batch.has_more:
            yield (batch := self.read(batch.reached, batch.end))

    def decode(self, batch: Batch, prepare: Callable[[LoggedEntry], T]) -> list[tuple[MatchId, T]]:
        """What `prepare` makes of each event, with its match. Damaged matches are set aside."""
        found = []
        for position, row in batch.rows:
            with suppress(DamagedMatch), self._log.examining(row.match_id):
                logged = LoggedEntry(position, row.match_id, row.decode())
                found.append((row.match_id, prepare(logged)))
        return found

    def entries(self, batch: Batch) -> list[LoggedEntry]:
        """The batch's events, without those of damaged matches."""
        return [logged for _, logged in self.decode(batch, lambda each: each)]
