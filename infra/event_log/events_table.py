"""The table that `eventsourcing` creates, for the statements that it does not offer."""

from typing import Final, NamedTuple

from sqlalchemy import BigInteger, LargeBinary, Text, column, table

from domain.game.events import MatchFinished
from domain.match.event_types import stored_names
from domain.match.events import MatchCreated, MatchStarted

TABLE: Final = "events"
_HEADER_TYPES: Final = MatchCreated, MatchStarted, MatchFinished

events: Final = table(
    TABLE,
    column("originator_id", Text),
    column("originator_version", BigInteger),
    column("topic", Text),
    column("state", LargeBinary),
)


class Joined(NamedTuple):
    """A match's stored entries with commas between them. All three are None if it has none."""

    events: bytes | None
    header: bytes | None  # only those that a finished record's header follows from
    is_whole: bool | None


def joining(aggregate: str, match_id: str) -> str:
    """The SQL for one match's `Joined`, given how a database joins and names a parameter."""
    types = ", ".join(f"'{name}'" for each in _HEADER_TYPES for name in stored_names(each))
    return f"""
        SELECT {aggregate.format("")} AS events,
            {aggregate.format(f"FILTER (WHERE topic IN ({types}))")} AS header,
            count(state) = max(originator_version) AS is_whole
        FROM (
            SELECT * FROM {TABLE} WHERE originator_id = {match_id} ORDER BY originator_version
        ) AS in_order
    """
