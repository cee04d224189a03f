"""Browsers' push subscriptions. Each is a row of `webhooks`, and so has a place in the outbox."""

from typing import Final

from joserfc.jwk import ECKey
from sqlalchemy import ColumnElement, Connection, delete, exists, insert, select

from infra.accounts import rows
from infra.accounts.viewers import Viewer
from infra.database.sql import insert_if_absent
from infra.database.tables import vapid_key, webhooks
from infra.store import Store
from infra.webhooks.outbox import IS_PUSH, lock_outbox
from infra.webhooks.web_push import BrowserKeys
from infra.webhooks.webhooks import Topic, new_row

MOST_FOR_AN_ACCOUNT: Final = 10  # a further one takes the place of the oldest
TOPICS: Final = (Topic.YOUR_TURN, Topic.MATCH_STARTED, Topic.INVITED, Topic.WITHDRAWN)

_columns: Final = webhooks.c


class PushSubscriptions:
    """At most one for each token, and the server's key for all of them."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._database = store.database

    async def key(self) -> ECKey:
        """The first process that needs it makes it."""
        query = select(vapid_key.c.private_key)

        def make(connection: Connection) -> str:
            pem = ECKey.generate_key("P-256").as_pem(private=True).decode()
            row = {"id": 1, "private_key": pem}
            connection.execute(insert_if_absent(self._database, vapid_key), row)
            return str(connection.scalar(query))

        stored = await self._database.read(lambda db: db.scalar(query))
        return ECKey.import_key(stored or await self._database.write(make))

    async def has(self, viewer: Viewer, endpoint: str, keys: BrowserKeys) -> bool:
        query = select(exists().where(_is_of(viewer), _is_at(endpoint, keys)))
        return bool(await self._database.read(lambda db: db.scalar(query)))

    async def add(self, viewer: Viewer, endpoint: str, keys: BrowserKeys) -> None:
        """It replaces the token's earlier one, and that of whoever used this browser before."""

        def change(connection: Connection) -> None:
            rows.lock_own(connection, viewer, self._database.clock.now())
            lock_outbox(connection)
            connection.execute(delete(webhooks).where(_is_of(viewer) | _is_at(endpoint, keys)))
            theirs = select(_columns.id).where(IS_PUSH, _columns.account_id == viewer.player_id)
            surplus = theirs.order_by(_columns.created_at.desc()).offset(MOST_FOR_AN_ACCOUNT - 1)
            connection.execute(delete(webhooks).where(_columns.id.in_(surplus)))
            row = new_row(self._store, connection, viewer, endpoint, TOPICS)
            own = {"token_id": viewer.token_id, "secret": keys.auth, "push_key": keys.p256dh}
            connection.execute(insert(webhooks), row | own)

        await self._database.write(change)

    async def remove(self, viewer: Viewer) -> None:
        def change(connection: Connection) -> None:
            lock_outbox(connection)
            connection.execute(delete(webhooks).where(_is_of(viewer)))

        await self._database.write(change)


def _is_of(viewer: Viewer) -> ColumnElement[bool]:
    is_theirs = _columns.account_id == viewer.player_id
    return IS_PUSH & is_theirs & (_columns.token_id == viewer.token_id)


def _is_at(endpoint: str, keys: BrowserKeys) -> ColumnElement[bool]:
    has_keys = (_columns.push_key == keys.p256dh) & (_columns.secret == keys.auth)
    return (_columns.url == endpoint) & has_keys
