"""What players have reported, until a moderator closes it."""

from collections.abc import Sequence
from typing import Final, NamedTuple

from sqlalchemy import Connection, delete, insert, select, tuple_, update

from domain.match.ids import MatchId, PlayerId
from domain.reasons import Reason
from domain.refusals import Refused
from infra.accounts import rows
from infra.accounts.profiles import AUTOMATIC_REPORTER
from infra.accounts.viewers import Viewer
from infra.database.database import Database
from infra.database.microseconds import to_microseconds
from infra.database.tables import reports
from infra.ids import new_id

MAX_OPEN_REPORTS: Final = 20  # of one reporter

_columns: Final = reports.c


class Complaint(NamedTuple):
    """What a report is about: a player, perhaps at a table, and perhaps for one message."""

    player_id: PlayerId
    match_id: MatchId | None
    message_id: str | None
    message_sent: int | None = None


class Report(NamedTuple):
    """An open report. `filed` and `message_sent` are in microseconds."""

    id: str
    filed: int
    reporter_id: PlayerId
    player_id: PlayerId
    match_id: MatchId | None
    message_id: str | None
    reason: str
    message_sent: int | None
    match_ids: str | None

    @property
    def is_automatic(self) -> bool:
        return self.reporter_id == AUTOMATIC_REPORTER.id

    @property
    def matches(self) -> list[MatchId]:
        """The evidence of an automatic report."""
        return [MatchId(id) for id in (self.match_ids or "").split()]

    @property
    def chat_until(self) -> int:
        """The time of the last message that a moderator may read, even if that is deleted."""
        return (self.message_sent or 0) if self.message_id else self.filed


class Reports:
    """Reads and writes the table `reports`."""

    def __init__(self, database: Database) -> None:
        self._database = database

    async def file(self, reporter: Viewer, complaint: Complaint, reason: str) -> None:
        """Adds a report, unless the reporter has that very one open."""

        def change(connection: Connection) -> None:
            now = self._database.clock.now()
            rows.lock_own(connection, reporter, now)
            theirs = select(*_columns[(*Complaint._fields, "reason")])
            filed = connection.execute(
                theirs.where(_columns.reporter_id == reporter.player_id)
            ).all()
            if (*complaint, reason) in map(tuple, filed):
                return
            if len(filed) >= MAX_OPEN_REPORTS:
                raise Refused(Reason.TOO_MANY_REPORTS, most=MAX_OPEN_REPORTS)
            row = {"id": new_id(), "filed": to_microseconds(now), "reporter_id": reporter.player_id}
            connection.execute(insert(reports), {**row, **complaint._asdict(), "reason": reason})

        await self._database.write(change)

    async def file_automatic(
        self, player_id: PlayerId, reason: str, match_ids: Sequence[MatchId]
    ) -> None:
        """Adds the server's own report of a player, or brings the open one up to date."""
        theirs = _columns.reporter_id == AUTOMATIC_REPORTER.id, _columns.player_id == player_id
        evidence = {"reason": reason, "match_ids": " ".join(match_ids)}

        def change(connection: Connection) -> None:
            if not rows.lock(connection, player_id, ~rows.IS_CLOSED):
                return
            if not connection.execute(update(reports).where(*theirs), evidence).rowcount:
                row = {"id": new_id(), "filed": to_microseconds(self._database.clock.now())}
                people = {"reporter_id": AUTOMATIC_REPORTER.id, "player_id": player_id}
                connection.execute(insert(reports), row | people | evidence)

        await self._database.write(change)

    async def page(
        self, reader: PlayerId | None, limit: int | None, after: tuple[int, str] | None
    ) -> list[Report]:
        """Open reports, oldest first, but none about the reader."""
        order = _columns.filed, _columns.id
        query = select(reports).where(tuple_(*order) > (after or (0, "")))
        query = (
            query.where(_columns.player_id.is_distinct_from(reader)).order_by(*order).limit(limit)
        )
        return await self._database.read(lambda db: [Report(*row) for row in db.execute(query)])

    async def find(self, report_id: str) -> Report | None:
        query = select(reports).where(_columns.id == report_id)
        row = await self._database.read(lambda db: db.execute(query).first())
        return Report(*row) if row else None

    async def count(self, reader: PlayerId | None = None) -> int:
        """How many reports are open, but for those about the reader."""
        return await self._database.count(_columns.player_id.is_distinct_from(reader))

    async def close(self, report_id: str, record: rows.Record) -> None:
        def change(connection: Connection) -> None:
            record(connection)
            if not connection.execute(delete(reports).where(_columns.id == report_id)).rowcount:
                raise Refused(Reason.REPORT_JUST_CLOSED)

        await self._database.write(change)
