"""Reading the archive, which has one packed row for each old match.

An archived match keeps a few rows in the log: those up to its start, and its ending. So it keeps
its positions, which are all that projections, cursors and the tree of results go by.
"""

from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Final

from sqlalchemy import ColumnElement, Connection, bindparam, func, select

from domain.match.entry import UnreadableEntry
from domain.match.ids import MatchId
from infra.database.database import Database
from infra.database.tables import archived_matches
from infra.event_log.events_table import events
from infra.event_log.packing import unpack
from infra.event_log.rows import Bookmark, EventRow, Head

MATCHES_KEPT: Final = 8  # unpacked, since a match is read in pages
HORIZON_MATCHES: Final = 8

_columns: Final = archived_matches.c
_PACKED: Final = select(_columns.packed).where(_columns.match_id == bindparam("id"))
_unpack: Final = lru_cache(MATCHES_KEPT)(unpack)


class Archive:
    """The packed matches. Every method blocks."""

    def __init__(self, database: Database, position: ColumnElement[int]) -> None:
        self._database = database
        self._position = position

    def rows(self, match_id: MatchId) -> Sequence[EventRow]:
        """All of a match's rows, or none if it is not archived. Raises `UnreadableEntry`."""
        with self._database.reading() as connection:
            packed = connection.scalar(_PACKED, {"id": match_id})
        return () if packed is None else _unpack(match_id, packed)

    def fill_gap(self, found: list[EventRow], after: int, limit: int | None) -> list[EventRow]:
        """The rows that the log had above a version, with those that have gone to the archive.

        If the archive cannot supply them, the gap stays, and shows that the match is damaged.
        """
        if not found or found[-1].version == after + len(found):
            return found
        with suppress(UnreadableEntry):
            rows = {row.version: row for row in (*self.rows(found[0].match_id)[after:], *found)}
            return [rows[version] for version in sorted(rows)[:limit]]
        return found

    def has(self, event: Head | Bookmark) -> bool:
        """Whether it has this event. Raises `UnreadableEntry`."""
        rows = self.rows(event.match_id)[event.version - 1 : event.version]
        return any(row.has_hash(event.hash) for row in rows)

    def horizon(self, connection: Connection, *conditions: ColumnElement[bool]) -> int:
        """The position above which the log has every row of the matches that meet the conditions.

        It is looked up, since a dump and restore renumbers the log, and for several matches, since
        one may be damaged.
        """
        last = select(_columns.match_id).where(*conditions).order_by(_columns.number.desc())
        ids = connection.scalars(last.limit(HORIZON_MATCHES)).all()
        query = select(func.max(self._position)).where(events.c.originator_id.in_(ids))
        return (connection.scalar(query) or 0) if ids else 0
