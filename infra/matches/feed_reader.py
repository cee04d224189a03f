"""Reading the events of all listed matches from a place in the log, if that place still holds."""

from collections.abc import Collection
from contextlib import suppress
from typing import Annotated, Final, NamedTuple, Self

from msgspec import Meta
from sqlalchemy import Connection

from domain.match.events import Event
from infra.database.tables import archived_matches
from infra.errors import CursorTooOld, LogRewound
from infra.event_log import Bookmark, LoggedEntry
from infra.event_log.follower import Follower
from infra.store import Store
from infra.telemetry import metrics
from infra.visibility import is_private, private_among

SPAN: Final = 20_000  # positions that one read looks through, however few events it wants
MARK_LENGTH: Final = 12


class Place(NamedTuple):
    """A position, and the start of the hash of the last event up to there.

    After a loss of commits, a position is used again, but the hash is not.
    """

    position: Annotated[int, Meta(ge=0, le=2**62)]
    mark: str

    @classmethod
    def of(cls, position: int, last: Bookmark | None) -> Self:
        return cls(position, last.hash[:MARK_LENGTH] if last else "")

    @classmethod
    def after(cls, logged: LoggedEntry) -> Self:
        return cls(logged.position, logged.entry.hash[:MARK_LENGTH])


class FeedBatch(NamedTuple):
    """The wanted events up to `end`, and whether the log goes on from there."""

    entries: list[LoggedEntry]
    end: Place
    has_more: bool


class FeedReader:
    """Reads the feed in batches. Every method blocks."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._database, self._log = store

    def head(self) -> Place:
        with self._database.reading() as connection:
            last = self._log.bookmark(connection)
        return Place.of(last.position if last else 0, last)

    def read(
        self,
        after: Place | None,
        types: Collection[type[Event]] | None,
        limit: int,
        head: int | None = None,
    ) -> FeedBatch:
        """Up to `limit` events after a place, or else after the archive's horizon.

        Raises `CursorTooOld` or `LogRewound`.
        """
        while after is None:
            with self._database.reading() as connection:
                horizon = self._place(connection, self._log.archive.horizon(connection))
            with suppress(CursorTooOld):  # the horizon has just moved on
                return self.read(horizon, types, limit, head)
        head = self._log.head() if head is None else head
        with self._database.reading() as connection:
            end = self._place(connection, min(head, after.position + SPAN))
        entries: list[LoggedEntry] = []
        if limit == 0 or end.position <= after.position:
            end = after
        elif types is None or types:
            entries, end = self._entries(after, end, Follower(self._log, types or (), limit))
        self._check(after)  # only now, so that it vouches for what was read
        return FeedBatch(entries, end, end.position < head)

    def _entries(
        self, after: Place, end: Place, follower: Follower
    ) -> tuple[list[LoggedEntry], Place]:
        batch = follower.read(after.position, end.position)
        metrics.FEED_ROWS.inc(len(batch.rows))
        if batch.has_more:
            end = Place.of(batch.reached, Bookmark.of(*batch.rows[-1]))
        private = private_among(self._store, {row.match_id for _, row in batch.rows})
        listed = [(position, row) for position, row in batch.rows if row.match_id not in private]
        return follower.entries(batch._replace(rows=listed)), end

    def _place(self, connection: Connection, position: int) -> Place:
        return Place.of(position, self._log.bookmark(connection, position))

    def _check(self, place: Place) -> None:
        archive, position = self._log.archive, place.position
        with self._database.reading() as connection:
            last = self._log.bookmark(connection, position)
            if position < archive.horizon(connection):
                if position < archive.horizon(connection, ~is_private(archived_matches.c.match_id)):
                    raise CursorTooOld
                if last is None or last.position < position:
                    return  # it stood at an event of a private match, which is archived
        if Place.of(position, last) != place or position > self._log.head():
            raise LogRewound("that cursor is among them, so go on from an earlier one")
