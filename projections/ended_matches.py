"""The events of a match that has ended."""

from collections.abc import Sequence
from threading import Condition
from typing import Final

from cachetools import LRUCache, cached

from domain.match.entry import Entry
from infra.event_log import EventLog, LoggedEntry

ENTRIES_KEPT: Final = 15_000  # those of two batches of ten usual matches


@cached(
    LRUCache(ENTRIES_KEPT, len), key=lambda log, end: (log, end.entry.hash), condition=Condition()
)
def entries_of_ended(log: EventLog, end: LoggedEntry) -> Sequence[Entry]:
    """All entries of the match that this one ends, from a small cache.

    Several projections want them at the same moment, and reading is most of their work.
    """
    return log.read(end.match_id)
