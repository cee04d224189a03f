"""Moving the rows of ended matches to the archive, in the order of their endings."""

from collections import deque
from datetime import datetime
from typing import Final, NamedTuple

from sqlalchemy import Connection, delete, func, insert, select

from domain.game.events import MatchFinished
from domain.match.entry import UnreadableEntry
from domain.match.event_types import stored_names
from domain.match.events import MatchCancelled, MatchStarted
from domain.match.ids import MatchId
from infra.database.sql import take_turn
from infra.database.tables import archived_matches
from infra.event_log.events_table import events
from infra.event_log.follower import Follower
from infra.event_log.packing import pack, unpack
from infra.event_log.rows import EventRow, LoggedEntry
from infra.store import Store
from infra.telemetry import metrics

ENDINGS_AT_A_TIME: Final = 20
SPAN: Final = 20_000  # positions that one step looks through


class Step(NamedTuple):
    is_archived: bool
    has_more: bool


class Archiver:
    """Archives one match a step. Several processes may do so at once."""

    def __init__(self, store: Store) -> None:
        self._database, self._log = store
        self._follower = Follower(store.log, [MatchFinished, MatchCancelled], ENDINGS_AT_A_TIME)
        self.position = 0  # up to which the endings have been read
        self._endings: deque[LoggedEntry] = deque()

    async def forget(self) -> None:
        """Makes it go on from the horizon, as it must after a loss of commits."""
        self.position, self._endings = 0, deque()

    def step(self, ended_by: datetime) -> Step:
        """Archives the next match if it had ended by then. It blocks."""
        endings = self._endings
        if not endings:
            return Step(False, self._read_endings())
        if endings[0].entry.at > ended_by:
            return Step(False, False)
        is_archived = self._archive(endings[0].match_id)
        endings.popleft()
        return Step(is_archived, True)

    def _read_endings(self) -> bool:
        """False if the log has no more."""
        with self._database.reading() as connection:
            after = max(self.position, self._log.archive.horizon(connection))
        head = self._log.head()
        batch = self._follower.read(after, min(after + SPAN, head))
        self._endings += self._follower.entries(batch)
        self.position = batch.reached
        return bool(self._endings) or batch.reached < head

    def _archive(self, match_id: MatchId) -> bool:
        """False if the match never started, is archived already, or would not come back whole."""
        rows = self._log.rows(match_id)
        start = next((row.version for row in rows if row.type in stored_names(MatchStarted)), None)
        if start is None:
            return False
        packed = pack(rows)
        try:
            unpacked = unpack(match_id, packed)  # before the lock, which moves wait for
        except UnreadableEntry:
            unpacked = []
        if unpacked != rows:
            self._log.is_damaged(match_id)  # sets it aside
            return False
        with self._database.writing() as connection:
            take_turn(connection, archived_matches.name)
            if _stored_rows(connection, match_id) != unpacked:
                return False
            number = (connection.scalar(select(func.max(archived_matches.c.number))) or 0) + 1
            row = {"number": number, "match_id": match_id, "packed": packed}
            connection.execute(insert(archived_matches), row)
            is_inner = events.c.originator_version.between(start + 1, len(rows) - 1)
            connection.execute(delete(events).where(events.c.originator_id == match_id, is_inner))
        metrics.ARCHIVED_MATCHES.inc()
        return True


def _stored_rows(connection: Connection, match_id: MatchId) -> list[EventRow]:
    query = select(events).where(events.c.originator_id == match_id)
    found = connection.execute(query.order_by(events.c.originator_version)).all()
    return list(map(EventRow._make, found))
