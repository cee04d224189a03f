"""Players' webhooks: making, listing, testing and ending them."""

import secrets
from base64 import b64encode
from collections.abc import Collection
from datetime import datetime
from enum import StrEnum
from typing import Any, Final, NamedTuple, Self

from sqlalchemy import (
    ColumnElement,
    Connection,
    Row,
    delete,
    exists,
    func,
    insert,
    or_,
    select,
    tuple_,
)

from domain.match.ids import PlayerId
from domain.reasons import Reason
from domain.refusals import Refused
from infra.accounts import rows
from infra.accounts.viewers import Viewer
from infra.cluster.publisher import Publisher
from infra.database.tables import accounts, webhooks
from infra.event_log.reactor import SavedPosition
from infra.ids import new_id, parse_id
from infra.store import Store
from infra.webhooks.outbox import IS_PUSH, Outbox, is_live, lock_outbox

REACTOR: Final = "webhooks"

ORIGIN_FACTOR: Final = 2  # of an account's limit, for one address's webhooks of all results

_columns: Final = webhooks.c


class Topic(StrEnum):
    """What a webhook can hear of. All but RESULT concern its own player's matches."""

    YOUR_TURN = "YOUR_TURN"
    MATCH_STARTED = "MATCH_STARTED"
    MATCH_ENDED = "MATCH_ENDED"
    INVITED = "INVITED"
    WITHDRAWN = "WITHDRAWN"
    RESULT = "RESULT"


class Webhook(NamedTuple):
    """One webhook. It hears of the events above `after_position`."""

    id: str
    account_id: PlayerId
    url: str
    secret: str
    topics: list[Topic]
    created_at: datetime
    after_position: int
    off_reason: str | None
    push_key: str | None  # if it is a push subscription

    @classmethod
    def of(cls, row: Row[*tuple[Any, ...]]) -> Self:
        topics = [topic for topic in Topic if topic in row.topics.split()]
        return cls(**{**{name: getattr(row, name) for name in cls._fields}, "topics": topics})


class Webhooks:
    """Reads and writes the table `webhooks`. What is not allowed raises `Refused`."""

    def __init__(self, store: Store, publisher: Publisher) -> None:
        self.outbox = Outbox(store.database, publisher)
        self._store = store
        self._database = store.database

    async def create(
        self,
        viewer: Viewer,
        url: str,
        topics: Collection[Topic],
        request_id: str | None,
        most: int | None,
    ) -> Webhook:
        """Makes a webhook, or returns the one that this request has made."""

        def change(connection: Connection) -> Webhook:
            now = self._database.clock.now()
            rows.lock_own(connection, viewer, now)
            same = self._is_shown_to(viewer), _columns.request_id == request_id
            if request_id and (first := connection.execute(select(webhooks).where(*same)).first()):
                if (first.url, first.topics) != (url, _names(topics)):
                    raise Refused(Reason.REQUEST_ID_OF_OTHER_COMMAND)
                return Webhook.of(first)
            theirs = select(func.count()).where(
                _columns.account_id == viewer.player_id, is_live(now), ~IS_PUSH
            )
            if most is not None and connection.execute(theirs).scalar_one() >= most:
                raise Refused(Reason.TOO_MANY_WEBHOOKS, most=most)
            if most is not None and Topic.RESULT in topics:
                _check_room_for_results(connection, viewer.player_id, ORIGIN_FACTOR * most, now)
            new = insert(webhooks).values(
                **new_row(self._store, connection, viewer, url, topics),
                token_id=None if viewer.is_owner else viewer.token_id,
                request_id=request_id,
                secret=f"whsec_{b64encode(secrets.token_bytes(32)).decode()}",
            )
            return Webhook.of(connection.execute(new.returning(webhooks)).one())

        return await self._database.write(change)

    async def page(
        self, viewer: Viewer, limit: int, after: tuple[datetime, str] | None
    ) -> list[Webhook]:
        """Those that the viewer may see, oldest first."""
        later = [tuple_(_columns.created_at, _columns.id) > after] if after else []
        return await self._read(self._is_shown_to(viewer), *later, limit=limit)

    async def count(self, viewer: Viewer) -> int:
        return await self._database.count(self._is_shown_to(viewer))

    async def find(self, viewer: Viewer, id: str) -> Webhook:
        for webhook in await self._read(
            self._is_shown_to(viewer), _columns.id == (parse_id(id) or "")
        ):
            return webhook
        raise Refused(Reason.NO_SUCH_WEBHOOK, id=id)

    async def listening(self, players: Collection[PlayerId], *, for_results: bool) -> list[Webhook]:
        """Those that are on, and are these players' or else, if asked for, take every result."""
        wanted = [_columns.topics.contains(Topic.RESULT.value)] if for_results else []
        is_on = _columns.off_reason.is_(None), is_live(self._database.clock.now())
        return await self._read(or_(_columns.account_id.in_(players), *wanted), *is_on)

    async def any_is_on(self) -> bool:
        query = select(exists().where(_columns.off_reason.is_(None)))
        return bool(await self._database.read(lambda db: db.scalar(query)))

    async def remove(self, webhook: Webhook) -> None:
        await self._remove(_columns.id == webhook.id)

    async def remove_ended(self) -> None:
        """Deletes those whose token is gone, or whose account is banned or erased."""
        has_ended = ~is_live(self._database.clock.now())
        if await self._database.count(has_ended, _columns.id.is_not(None)):
            await self._remove(has_ended)

    async def _remove(self, condition: ColumnElement[bool]) -> None:
        def change(connection: Connection) -> None:
            lock_outbox(connection)
            connection.execute(delete(webhooks).where(condition))

        await self._database.write(change)

    def _is_shown_to(self, viewer: Viewer) -> ColumnElement[bool]:
        """The condition for a viewer's webhooks. Only a lasting FULL token sees all."""
        theirs = (_columns.account_id == viewer.player_id) & is_live(self._database.clock.now())
        theirs &= ~IS_PUSH
        return theirs if viewer.is_owner else theirs & (_columns.token_id == viewer.token_id)

    async def _read(
        self, *conditions: ColumnElement[bool], limit: int | None = None
    ) -> list[Webhook]:
        query = (
            select(webhooks)
            .where(*conditions)
            .order_by(_columns.created_at, _columns.id)
            .limit(limit)
        )
        return await self._database.read(lambda db: list(map(Webhook.of, db.execute(query))))


def new_row(
    store: Store, connection: Connection, viewer: Viewer, url: str, topics: Collection[Topic]
) -> dict[str, object]:
    """The columns that a webhook and a push subscription begin with alike."""
    now = store.database.clock.now()
    return {
        "id": new_id(),
        "account_id": viewer.player_id,
        "made_by": viewer.token_id,
        "url": url,
        "topics": _names(topics),
        "created_at": now,
        "after_position": SavedPosition(store, REACTOR).start(connection),
        "busy_until": now,
        "failures": 0,
    }


def _names(topics: Collection[Topic]) -> str:
    return " ".join(topic for topic in Topic if topic in topics)


def _check_room_for_results(
    connection: Connection, player_id: PlayerId, most: int, now: datetime
) -> None:
    """Every result of the server goes to each of these, so they are limited by origin too."""
    owner, asker = accounts.alias(), accounts.alias()
    origin = select(asker.c.origin).where(asker.c.id == player_id).scalar_subquery()
    theirs = select(func.count()).where(
        _columns.topics.contains(Topic.RESULT),
        is_live(now),
        exists().where(owner.c.id == _columns.account_id, owner.c.origin == origin),
    )
    if connection.execute(theirs).scalar_one() >= most:
        raise Refused(Reason.TOO_MANY_RESULT_WEBHOOKS, most=most)
