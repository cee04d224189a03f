"""The messages at each table."""

import asyncio
from collections.abc import AsyncGenerator, Collection
from datetime import timedelta
from typing import Final, NamedTuple

from sqlalchemy import ColumnElement, Connection, delete, func, insert, select

from domain.match.ids import MatchId, PlayerId
from domain.reasons import Reason
from domain.refusals import Refused
from infra.accounts import rows
from infra.accounts.viewers import Viewer
from infra.cluster.publisher import Publisher
from infra.concurrency.loops import wait_for_flag
from infra.database.database import Database
from infra.database.microseconds import to_microseconds
from infra.database.sql import take_turn
from infra.database.tables import messages
from infra.ids import new_id
from infra.social.amendments import AmendmentKind, note_amendment
from infra.social.blocks import estranged_from
from infra.telemetry import metrics

HINT: Final = "message"
POLL_SECONDS: Final = 1.0
DEBOUNCE_SECONDS: Final = 0.05
SLOWEST_COMMIT: Final = timedelta(seconds=20)
EXPIRED_AT_A_TIME: Final = 500

_columns: Final = messages.c


class Message(NamedTuple):
    """One message. `sent` is in microseconds, and rises with each message at a table."""

    id: str
    match_id: MatchId
    sent: int
    author_id: PlayerId
    request_id: str | None
    text: str


class Chat:
    """Stores messages for some `days`, and tells readers of new ones."""

    def __init__(self, database: Database, publisher: Publisher, days: int) -> None:
        self._database = database
        self._publisher = publisher
        self._kept_for = timedelta(days=min(days, 36_500))

    async def send(
        self, author: Viewer, match_id: MatchId, text: str, request_id: str | None
    ) -> Message:
        """Stores a message, or returns the one that this request has stored."""

        def change(connection: Connection) -> Message:
            now = self._database.clock.now()
            rows.lock_own(connection, author, now)
            same = _columns.author_id == author.player_id, _columns.request_id == request_id
            if request_id and (row := connection.execute(select(messages).where(*same)).first()):
                if (row.match_id, row.text) != (match_id, text):
                    raise Refused(Reason.REQUEST_ID_OF_OTHER_MESSAGE)
                return Message(*row)
            take_turn(connection, match_id)
            last = connection.scalar(
                select(func.max(_columns.sent)).where(_columns.match_id == match_id)
            )
            sent = max(to_microseconds(now), (last or 0) + 1)
            new = Message(new_id(), match_id, sent, author.player_id, request_id, text)
            connection.execute(insert(messages), new._asdict())
            metrics.MESSAGES.inc()
            return new

        message = await self._database.write(change)
        self._publisher.hint(HINT)
        return message

    async def page(
        self, match_id: MatchId, reader: PlayerId, limit: int, after: int
    ) -> list[Message]:
        """A table's messages after a time, oldest first, without those that a block hides."""
        return await self._read(_is_shown(match_id, reader), _columns.sent > after, limit=limit)

    async def count(self, match_id: MatchId, reader: PlayerId, after: int) -> int:
        shown = _is_shown(match_id, reader), _columns.sent > after, self._is_kept()
        return await self._database.count(*shown)

    async def last_before(self, match_id: MatchId, time: int, limit: int) -> list[Message]:
        """A table's last messages up to a time, oldest first."""
        here = select(_columns.id).where(_columns.match_id == match_id, _columns.sent <= time)
        return await self._read(_columns.id.in_(here.order_by(_columns.sent.desc()).limit(limit)))

    async def find(self, ids: Collection[str]) -> dict[str, Message]:
        return {each.id: each for each in await self._read(_columns.id.in_(ids))}

    async def delete(self, message_id: str, record: rows.Record) -> None:
        def change(connection: Connection) -> None:
            record(connection)
            remove = delete(messages).where(_columns.id == message_id)
            if (table := connection.scalar(remove.returning(_columns.match_id))) is None:
                raise Refused(Reason.MESSAGE_JUST_DELETED)
            note_amendment(self._database, connection, AmendmentKind.MESSAGE, message_id, table)

        await self._database.write(change)

    async def delete_expired(self) -> None:
        some = select(_columns.id).where(~self._is_kept()).limit(EXPIRED_AT_A_TIME)
        while await self._database.read(lambda db: db.scalar(some)):
            await self._database.write(
                lambda db: db.execute(delete(messages).where(_columns.id.in_(some)))
            )

    async def last_sent(self, match_id: MatchId) -> int:
        """When a table's last message was sent, or 0."""
        query = select(func.max(_columns.sent)).where(_columns.match_id == match_id)
        return await self._database.read(lambda db: db.scalar(query)) or 0

    async def changes(self, match_ids: Collection[MatchId]) -> AsyncGenerator[MatchId, None]:
        """Each of these tables now, and whenever it has a new message. It suits `Feeds`."""
        seen: set[tuple[MatchId, int]] = set()
        with self._publisher.signal([HINT]) as news:
            looked_at = self._database.clock.now()
            for match_id in list(match_ids):
                yield match_id
            while True:
                await wait_for_flag(news, within=POLL_SECONDS)
                news.clear()
                since, looked_at = looked_at - SLOWEST_COMMIT, self._database.clock.now()
                earlier, seen = seen, await self._sent_since(to_microseconds(since))
                for match_id in {match_id for match_id, _ in seen - earlier}:
                    yield match_id
                await asyncio.sleep(DEBOUNCE_SECONDS)

    async def _sent_since(self, time: int) -> set[tuple[MatchId, int]]:
        query = select(_columns.match_id, _columns.sent).where(_columns.sent > time)
        return await self._database.read(lambda db: set(map(tuple, db.execute(query))))

    async def _read(
        self, *conditions: ColumnElement[bool], limit: int | None = None
    ) -> list[Message]:
        query = select(messages).where(*conditions, self._is_kept())
        query = query.order_by(_columns.sent).limit(limit)
        return await self._database.read(lambda db: [Message(*row) for row in db.execute(query)])

    def _is_kept(self) -> ColumnElement[bool]:
        return _columns.sent > to_microseconds(self._database.clock.now() - self._kept_for)


def _is_shown(match_id: MatchId, reader: PlayerId) -> ColumnElement[bool]:
    return (_columns.match_id == match_id) & _columns.author_id.not_in(estranged_from(reader))
