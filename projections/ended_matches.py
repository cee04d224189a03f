"""The events of a match that has ended."""

from collections.abc import Sequence
from threading import Condition

from cachetools import LRUCache, cached

from domain.match.entry import Entry
from domain.match.ids import MatchId
from infra.event_log import EventLog


@cached(LRUCache(maxsize=8), condition=Condition())
def entries_of_ended(log: EventLog, match_id: MatchId) -> Sequence[Entry]:
    """All entries of an ended match, from a small cache.

    Several projections want them at the same moment, and reading is most of their work.
    """
    return log.read(match_id)
