"""Appending to the log and reading it."""

import secrets
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from typing import TYPE_CHECKING, Final, NamedTuple

from eventsourcing import persistence
from sqlalchemy import (
    BigInteger,
    ColumnElement,
    Connection,
    Select,
    and_,
    bindparam,
    column,
    delete,
    func,
    insert,
    or_,
    select,
    tuple_,
)

from domain.match.entry import Entry, UnreadableEntry
from domain.match.event_types import EVENT_TYPES, UPCASTERS, stored_names
from domain.match.events import Event
from domain.match.ids import MatchId
from domain.record.verdict import Outcome, Verdict
from infra.database.database import Database
from infra.database.tables import match_secrets
from infra.errors import (
    DamagedMatch,
    StorageUnavailable,
    first_line,
)
from infra.event_log.archive import Archive
from infra.event_log.events_table import Joined, events
from infra.event_log.judging import judge
from infra.event_log.rows import Bookmark, EventRow, Head, decode_run
from infra.event_log.set_aside import SetAside
from infra.event_log.sqlite import SQLiteRecorder

if TYPE_CHECKING:
    from infra.event_log.postgres import PostgresRecorder

TRIAL_BYTES: Final = 65_536  # more than the free space in any page


class Conflict(Exception):
    """A match in the log does not end where the writer thought that it did."""


class Changes(NamedTuple):
    """A summary of the log up to `position`: each match's last version, and the types seen."""

    position: int
    versions: dict[MatchId, int]
    types: set[str]


class EventLog:
    """The events of all matches, in the order of commit.

    One match's rows come whole, archived or not. A read by position or by type finds only the rows
    that the `Archive` leaves. Every method blocks: from the event loop, use `Database.in_reader`.
    """

    def __init__(self, database: Database) -> None:
        self.set_aside = SetAside(database)
        self.is_failing = False  # whether the last attempt to write failed
        self._database = database
        with _translating_errors():
            self._recorder = _recorder_for(database)
        self._position = column("rowid" if database.is_sqlite else "notification_id", BigInteger)
        self.archive = Archive(database, self._position)
        self._positioned_rows = select(self._position, events)
        # Every process runs these several times a second, and building one takes most of that.
        self._last_row = self._positioned_rows.order_by(self._position.desc()).limit(1)
        self._last_row_up_to = self._last_row.where(self._position <= bindparam("position"))
        self._changes = _changes_query(self._position)

    def create_table(self) -> None:
        with _translating_errors():
            self._recorder.create_table()

    def close(self) -> None:
        self._recorder.datastore.close()

    # Writing

    def append(self, rows: Sequence[EventRow], after: Sequence[Head] = ()) -> None:
        """Stores all of the rows durably, or none.

        Raises `Conflict` if a version is taken, or the log lacks any event that they come `after`.
        """
        with self._noting_failure(), self._database.write_lock(), _translating_errors():
            if rows and not self._recorder.append(rows, after):
                raise Conflict

    def try_writing(self) -> None:
        """Raises `StorageUnavailable` unless the log has room for more. It leaves nothing there."""
        trial = dict(
            zip(events.c.keys(), ("", 0, "", secrets.token_bytes(TRIAL_BYTES)), strict=True)
        )
        with self._noting_failure(), self._database.writing() as connection:
            connection.execute(insert(events), trial)
            connection.execute(delete(events).where(events.c.originator_id == ""))

    # One match

    def rows(self, match_id: MatchId, after: int = 0, limit: int | None = None) -> list[EventRow]:
        """One match's undecoded rows above the version `after`."""
        try:
            with _translating_errors():
                found = self._recorder.select_events(match_id, gt=after, limit=limit)
        except TypeError:  # the library cannot read a row whose state is NULL
            return self._select_rows({match_id: after})[match_id][:limit]
        rows = [_row(match_id, each.originator_version, each.topic, each.state) for each in found]
        return self.archive.fill_gap(rows, after, limit)

    def rows_of_many(self, after: Mapping[MatchId, int]) -> dict[MatchId, list[EventRow]]:
        """Several matches' rows above the given versions, in one statement."""
        if len(after) < 2:
            return {match_id: self.rows(match_id, version) for match_id, version in after.items()}
        return self._select_rows(after)

    def _select_rows(self, after: Mapping[MatchId, int]) -> dict[MatchId, list[EventRow]]:
        wanted = [
            and_(events.c.originator_id == match_id, events.c.originator_version > version)
            for match_id, version in after.items()
        ]
        query = select(events).where(or_(*wanted)).order_by(events.c.originator_version)
        found: dict[MatchId, list[EventRow]] = {match_id: [] for match_id in after}
        with self._database.reading() as connection:
            for values in connection.execute(query):
                found[values[0]].append(_row(*values))
        return {id: self.archive.fill_gap(rows, after[id], None) for id, rows in found.items()}

    def joined(self, match_id: MatchId) -> Joined:
        """One match's rows as the database joins them: far quicker than an object for each."""
        with _translating_errors():
            joined = self._recorder.joined(match_id)
        if joined.events is None or joined.is_whole:
            return joined
        rows = self.rows(match_id)
        stored = b",".join(row.stored for row in rows)
        return Joined(stored, joined.header, is_whole=len(rows) == rows[-1].version)

    def read(self, match_id: MatchId, after: int = 0, limit: int | None = None) -> list[Entry]:
        """One match's entries above the version `after`. Raises `DamagedMatch`."""
        with self.examining(match_id):
            return decode_run(self.rows(match_id, after, limit), after)

    def entries_of_types(
        self, match_ids: Collection[MatchId], types: Collection[type[Event]]
    ) -> dict[MatchId, list[Entry]]:
        """Each match's entries of these types, in order, without any that cannot be read."""
        names = [name for event_type in types for name in stored_names(event_type)]
        query = select(events).where(
            events.c.originator_id.in_(match_ids), events.c.topic.in_(names)
        )
        found: dict[MatchId, list[Entry]] = {match_id: [] for match_id in match_ids}
        with self._database.reading() as connection:
            for values in connection.execute(query.order_by(events.c.originator_version)):
                with suppress(UnreadableEntry):
                    found[values[0]].append(_row(*values).decode())
        return found

    def last_position(self, match_id: MatchId) -> int | None:
        query = select(func.max(self._position)).where(events.c.originator_id == match_id)
        with self._database.reading() as connection:
            position: int | None = connection.scalar(query)
        return position

    def last_events(self, match_ids: Collection[MatchId]) -> dict[MatchId, Bookmark]:
        """The last event of each of these matches that has any."""
        id, version = events.c.originator_id, events.c.originator_version
        lasts = select(id, func.max(version)).where(id.in_(match_ids)).group_by(id).correlate(None)
        query = self._positioned_rows.where(tuple_(id, version).in_(lasts))
        with self._database.reading() as connection:
            found = connection.execute(query)
            return {row[0]: Bookmark.of(position, _row(*row)) for position, *row in found}

    def position_of(self, match_id: MatchId, version: int) -> int | None:
        is_it = events.c.originator_id == match_id, events.c.originator_version == version
        with self._database.reading() as connection:
            position: int | None = connection.scalar(select(self._position).where(*is_it))
        return position

    # Damage

    @contextmanager
    def examining(self, *match_ids: MatchId) -> Iterator[None]:
        """Guards a block that uses these matches' events.

        If it fails and one of the matches is damaged, the error becomes a `DamagedMatch`.
        """
        for match_id in match_ids:
            self.set_aside.check(match_id)
        try:
            yield
        except (StorageUnavailable, DamagedMatch):
            raise
        except Exception:
            for match_id in match_ids:
                self.examine(match_id)
            raise

    def examine(self, match_id: MatchId) -> None:
        """Raises `DamagedMatch` unless all of a match is sound. A damaged one is set aside."""
        self.set_aside.check(match_id)
        verdict = self.verdict(self.rows(match_id))
        if verdict and verdict.outcome is Outcome.INVALID:
            self.set_aside.add(match_id, verdict.message)
            raise DamagedMatch(match_id)

    def is_damaged(self, match_id: MatchId) -> bool:
        """Like `examine`, but returns whether the match is damaged."""
        try:
            self.examine(match_id)
        except DamagedMatch:
            return True
        return False

    def verdict(self, rows: Sequence[EventRow]) -> Verdict | None:
        """What verifying all of one match's rows gives, or None if there are none."""
        if not rows:
            return None
        match_id = rows[0].match_id
        query = select(self._position).where(events.c.originator_id == match_id)
        with self._database.reading() as connection:
            positions = connection.scalars(query.order_by(events.c.originator_version)).all()
        seed = self.seeds([match_id]).get(match_id)
        return judge(rows, positions, seed, partial(self.archive.rows, match_id))

    def seeds(self, match_ids: Collection[MatchId]) -> dict[MatchId, str]:
        """The stored seeds that these matches' events must follow from, unchecked."""
        columns = match_secrets.c
        query = select(columns.match_id, columns.seed).where(columns.match_id.in_(match_ids))
        with self._database.reading() as connection:
            return {match_id: str(seed) for match_id, seed in connection.execute(query)}

    # All matches

    def tail_rows(
        self, after: int, limit: int, types: Collection[type[Event]] = (), up_to: int | None = None
    ) -> list[tuple[int, EventRow]]:
        """Rows of all matches above the position `after`, with their positions, in order.

        Empty `types` means all, and `up_to` is inclusive. A row of an unknown type always comes,
        since nobody can tell whom it concerns.
        """
        query = self._positioned_rows.where(self._position > after)
        if types:
            wanted = {name for event_type in types for name in stored_names(event_type)}
            query = query.where(events.c.topic.not_in(sorted({*EVENT_TYPES, *UPCASTERS} - wanted)))
        if up_to is not None:
            query = query.where(self._position <= up_to)
        with self._database.reading() as connection:
            found = connection.execute(query.order_by(self._position).limit(limit))
            return [(position, _row(*values)) for position, *values in found]

    def matches_with(
        self, event_type: type[Event], up_to: int, *, but_for: Select[MatchId]
    ) -> list[MatchId]:
        """The matches that have an event of this type up to a position, and are not selected."""
        id = events.c.originator_id
        is_excepted = but_for.where(but_for.selected_columns[0] == id).exists()
        query = select(id).where(events.c.topic.in_(stored_names(event_type)), ~is_excepted)
        with self._database.reading() as connection:
            return list(connection.scalars(query.where(self._position <= up_to)))

    def head(self) -> int:
        """The last position. Everything below it is committed, since appends take turns."""
        with _translating_errors():
            return self._recorder.max_notification_id() or 0

    def changes(self, after: int) -> Changes:
        """A summary of the events above the position `after`, at most 100,000 at a time."""
        with self._database.reading() as connection:
            rows = connection.execute(self._changes, {"after": after}).all()
        return Changes(
            position=rows[-1][0] if rows else after,
            versions={row[1]: row[2] for row in rows},
            types={row[3] for row in rows},
        )

    # Losses

    def bookmark(self, connection: Connection, up_to: int | None = None) -> Bookmark | None:
        """The last event, or the last up to a position. None if there is none."""
        last = self._last(connection, up_to)
        return Bookmark.of(*last) if last else None

    def holds(self, bookmark: Bookmark) -> bool:
        """Whether the event still has its position, if only as a damaged or an archived row."""
        with self._database.reading() as connection:
            last = self._last(connection, bookmark.position)
        match last:
            case (bookmark.position, row):
                return row.is_at(bookmark) and (
                    row.has_hash(bookmark.hash) or self.is_damaged(row.match_id)
                )
        ending = self.last_position(bookmark.match_id) or 0
        return bookmark.position < ending and self._is_archived(bookmark)

    def _is_archived(self, event: Head | Bookmark) -> bool:
        try:
            return self.archive.has(event)
        except UnreadableEntry:
            return self.is_damaged(event.match_id)

    def _last(self, connection: Connection, up_to: int | None) -> tuple[int, EventRow] | None:
        query = self._last_row if up_to is None else self._last_row_up_to
        found = connection.execute(query, {"position": up_to}).first()
        return (found[0], _row(*found[1:])) if found else None

    def lacking(self, heads: Sequence[Head]) -> list[MatchId]:
        """The matches that do not have these events, and are not merely damaged."""
        with _translating_errors():
            match_ids = set(self._recorder.lacking(heads) if heads else ())
        lost = (
            each for each in heads if each.match_id in match_ids and not self._is_archived(each)
        )
        return [each.match_id for each in lost if not self.is_damaged(each.match_id)]

    @contextmanager
    def _noting_failure(self) -> Iterator[None]:
        try:
            yield
        except StorageUnavailable:
            self.is_failing = True
            raise
        self.is_failing = False


def _changes_query(position: ColumnElement[int]) -> Select[int, MatchId, int, str]:
    # The subquery makes the database start from the position, not scan by the groups' index.
    recent = (
        select(position, *events.c["originator_id", "originator_version", "topic"])
        .where(position > bindparam("after"))
        .order_by(position)
        .limit(100_000)
        .subquery()
    )
    last, match_id, version, topic = func.max(recent.c[0]), *recent.c[1:]
    return select(last, match_id, func.max(version), topic).group_by(match_id, topic).order_by(last)


def _row(match_id: MatchId, version: int, topic: str, state: bytes | str | None) -> EventRow:
    # A row edited in SQL can come back as anything, and the audit must still be able to read it.
    stored = state if isinstance(state, bytes) else str(state).encode()
    return EventRow(match_id, version, topic, stored)


@contextmanager
def _translating_errors() -> Iterator[None]:
    """Turns the library's errors into `StorageUnavailable`."""
    try:
        yield
    except persistence.PersistenceError as error:
        raise StorageUnavailable(first_line(error)) from error


def _recorder_for(database: Database) -> "SQLiteRecorder | PostgresRecorder":
    if database.is_sqlite:
        return SQLiteRecorder(database)
    from infra.event_log.postgres import PostgresRecorder  # its driver is an extra

    return PostgresRecorder(database)
