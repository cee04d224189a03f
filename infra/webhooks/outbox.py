"""The deliveries that wait, and leasing each webhook to one sender at a time."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from datetime import datetime, timedelta
from functools import partial
from typing import Final, NamedTuple

from sqlalchemy import (
    ColumnElement,
    Connection,
    bindparam,
    delete,
    exists,
    func,
    or_,
    select,
    update,
)

from infra.accounts.rows import IS_CLOSED
from infra.accounts.tokens import has_not_expired
from infra.cluster.publisher import Publisher
from infra.database.database import Database
from infra.database.sql import insert_if_absent, take_turn
from infra.database.tables import accounts, tokens, webhook_deliveries, webhooks
from infra.telemetry import metrics
from infra.webhooks.deliveries import GONE, TEST, Delivery

HINT: Final = "webhook"
LEASE: Final = timedelta(seconds=20)  # after which another sender takes over from one that died
PER_LEASE: Final = 20
MAX_WAITING: Final = 10_000  # for one webhook
RECENT: Final = 50  # of a webhook's finished deliveries are kept
KEPT_AT_LEAST: Final = timedelta(minutes=1)  # a reactor may repeat itself for some seconds
AT_A_TIME: Final = 500

_hook: Final = webhooks.c
_delivery: Final = webhook_deliveries.c
IS_PUSH: Final = _hook.push_key.is_not(None)
_FIRST_DUE: Final = (
    select(func.min(_delivery.due_at)).where(_delivery.webhook_id == _hook.id).scalar_subquery()
)
_RECORD: Final = update(webhook_deliveries).where(
    _delivery.webhook_id == bindparam("hook"), _delivery.id == bindparam("delivery")
)
_RETURN: Final = update(webhooks).where(_hook.id == bindparam("hook")).values(due_at=_FIRST_DUE)


class Lease(NamedTuple):
    """A webhook that one sender has to itself, with the first of its deliveries that are due."""

    id: str
    url: str
    secret: str
    failures: int  # in a row
    push_key: str | None
    deliveries: Sequence[Delivery] = ()


class Returned(NamedTuple):
    """A lease, with the deliveries as they were left, and when its webhook may be leased again."""

    lease: Lease
    busy_until: datetime


def is_live(now: datetime) -> ColumnElement[bool]:
    """The condition that a webhook's account is open, and any token that it ends with is valid."""
    has_token = exists().where(tokens.c.id == _hook.token_id, has_not_expired(now))
    is_open = exists().where(accounts.c.id == _hook.account_id, ~IS_CLOSED)
    return is_open.correlate(webhooks) & or_(
        _hook.token_id.is_(None), has_token.correlate(webhooks)
    )


def lock_outbox(connection: Connection) -> None:
    """Serialises changes to the outbox, so that a webhook's `due_at` misses no delivery."""
    take_turn(connection, "webhooks")


class Outbox:
    """Reads and writes `webhook_deliveries`, and the columns of `webhooks` that schedule them."""

    def __init__(self, database: Database, publisher: Publisher) -> None:
        self._database = database
        self._publisher = publisher

    async def add(self, deliveries: Sequence[Delivery]) -> None:
        """Queues those that are new."""

        def change(connection: Connection, some: Sequence[Delivery]) -> None:
            lock_outbox(connection)
            connection.execute(
                insert_if_absent(self._database, webhook_deliveries),
                [each._asdict() for each in some],
            )
            theirs = _hook.id.in_({each.webhook_id for each in some})
            connection.execute(update(webhooks).where(theirs).values(due_at=_FIRST_DUE))

        for start in range(0, len(deliveries), AT_A_TIME):
            await self._database.write(partial(change, some=deliveries[start : start + AT_A_TIME]))
            self._publisher.hint(HINT)

    async def recent(self, webhook_id: str, limit: int) -> list[Delivery]:
        """Newest first."""
        query = select(webhook_deliveries).where(_delivery.webhook_id == webhook_id)
        query = query.order_by(_delivery.created_at.desc(), _delivery.id).limit(limit)
        return await self._database.read(lambda db: [Delivery(*row) for row in db.execute(query)])

    async def exchange(
        self, returned: Sequence[Returned], most: int, most_failing: int
    ) -> list[Lease]:
        """Ends leases, and begins up to `most` new ones, `most_failing` on failing webhooks."""
        now = self._database.clock.now()
        is_due = _hook.due_at <= now, _hook.busy_until <= now, is_live(now)
        due = select(*_hook["id", "url", "secret", "failures", "push_key"]).where(*is_due)
        due = due.order_by(_hook.failures > 0, _hook.busy_until).limit(min(most, AT_A_TIME))

        def available(connection: Connection) -> list[Lease]:
            found = [Lease(*row) for row in connection.execute(due)]
            return [
                each
                for index, each in enumerate(found)
                if index < most_failing or not each.failures
            ]

        def run() -> list[Lease]:
            with self._database.writing() as connection:
                lock_outbox(connection)
                _take_back(connection, returned)
                if not (leases := available(connection)):
                    return []
                leased = _hook.id.in_([each.id for each in leases])
                connection.execute(update(webhooks).where(leased), {"busy_until": now + LEASE})
            with self._database.reading() as connection:  # apart, since moves wait for a write
                waiting = _due(connection, leases, now)
            return [lease._replace(deliveries=waiting[lease.id]) for lease in leases]

        is_needed = bool(returned) or bool(await self._database.read(available))
        return await self._database.in_writer(run) if is_needed else []

    async def tidy(self) -> None:
        """Switches off webhooks that have fallen too far behind, and deletes old deliveries."""
        behind = select(_delivery.webhook_id).where(_delivery.due_at.is_not(None))
        behind = behind.group_by(_delivery.webhook_id).having(func.count() > MAX_WAITING)

        def switch_off(connection: Connection) -> None:
            lock_outbox(connection)
            for id in ids:
                _switch_off(connection, id, f"over {MAX_WAITING} deliveries were waiting")

        if ids := await self._database.read(lambda db: db.scalars(behind).all()):
            await self._database.write(switch_off)
        old = await self._database.read(self._old)
        for start in range(0, len(old), AT_A_TIME):
            await self._database.write(partial(_delete, keys=old[start : start + AT_A_TIME]))

    def _old(self, connection: Connection) -> list[tuple[str, str]]:
        age = func.row_number().over(
            partition_by=_delivery.webhook_id, order_by=_delivery.created_at.desc()
        )
        all = (
            select(*_delivery["webhook_id", "id", "due_at", "attempted_at"], age.label("age"))
            .subquery()
            .c
        )
        settled = self._database.clock.now() - KEPT_AT_LEAST
        is_old = (
            all.due_at.is_(None)
            & (all.age > RECENT)
            & or_(all.attempted_at.is_(None), all.attempted_at < settled)
        )
        query = select(all.webhook_id, all.id).where(
            is_old | all.webhook_id.not_in(select(_hook.id))
        )
        return [(webhook_id, id) for webhook_id, id in connection.execute(query)]


def _due(
    connection: Connection, leases: Collection[Lease], now: datetime
) -> dict[str, list[Delivery]]:
    """The first deliveries of each. Those with the fewest attempts go first, being the freshest."""
    order = _delivery.attempts, _delivery.due_at, _delivery.type  # a start before its turn
    place = func.row_number().over(partition_by=_delivery.webhook_id, order_by=order)
    theirs = _delivery.webhook_id.in_([each.id for each in leases])
    due = (
        select(webhook_deliveries, place.label("place"))
        .where(theirs, _delivery.due_at <= now)
        .subquery()
    )
    found = defaultdict(list)
    for *values, _ in connection.execute(
        select(due).where(due.c.place <= PER_LEASE).order_by(due.c.place)
    ):
        found[values[0]].append(Delivery(*values))
    return found


def _take_back(connection: Connection, returned: Sequence[Returned]) -> None:
    attempted = [delivery for lease, _ in returned for delivery in lease.deliveries]
    if attempted:
        names = "due_at", "attempts", "attempted_at", "status_code", "problem"
        connection.execute(
            _RECORD,
            [
                {
                    "hook": each.webhook_id,
                    "delivery": each.id,
                    **{name: getattr(each, name) for name in names},
                }
                for each in attempted
            ],
        )
    if returned:
        connection.execute(
            _RETURN,
            [
                {"hook": lease.id, "failures": lease.failures, "busy_until": until}
                for lease, until in returned
            ],
        )
    for delivery in attempted:
        if reason := delivery.off_reason:
            if delivery.status_code == GONE or not _has_taken_another(connection, delivery):
                _switch_off(connection, delivery.webhook_id, reason)
        elif delivery.type == TEST and not delivery.problem:
            connection.execute(
                update(webhooks).where(_hook.id == delivery.webhook_id), {"off_reason": None}
            )


def _has_taken_another(connection: Connection, failed: Delivery) -> bool:
    """Whether its webhook has taken any message since this one was made."""
    is_taken = _delivery.problem.is_(None), _delivery.attempted_at >= failed.created_at
    query = select(exists().where(_delivery.webhook_id == failed.webhook_id, *is_taken))
    return bool(connection.scalar(query))


def _switch_off(connection: Connection, webhook_id: str, reason: str) -> None:
    """A push subscription is deleted instead. Its page makes it again, if it still works."""
    if connection.execute(delete(webhooks).where(_hook.id == webhook_id, IS_PUSH)).rowcount:
        return
    waiting = _delivery.webhook_id == webhook_id, _delivery.due_at.is_not(None)
    given_up = {
        "due_at": None,
        "problem": func.coalesce(_delivery.problem, "the webhook was switched off"),
    }
    connection.execute(update(webhook_deliveries).where(*waiting).values(given_up))
    connection.execute(
        update(webhooks).where(_hook.id == webhook_id), {"off_reason": reason, "due_at": None}
    )
    metrics.WEBHOOKS_SWITCHED_OFF.inc()


def _delete(connection: Connection, keys: Sequence[tuple[str, str]]) -> None:
    lock_outbox(connection)
    is_it = _delivery.webhook_id == bindparam("hook"), _delivery.id == bindparam("delivery")
    connection.execute(
        delete(webhook_deliveries).where(*is_it),
        [{"hook": hook, "delivery": id} for hook, id in keys],
    )
