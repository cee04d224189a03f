"""What a process does once it knows that the database has lost committed events."""

import asyncio
import logging
from collections.abc import Sequence
from datetime import datetime
from typing import Final, NamedTuple

from sqlalchemy import Connection, insert, select

from infra.cluster.publisher import Publisher, Topic
from infra.database.database import Database
from infra.database.restores import is_original, mark_as_original
from infra.database.sql import insert_if_absent, take_turn
from infra.database.tables import log_losses
from infra.store import Store
from infra.telemetry import metrics

_SAVED: Final = select(log_losses).order_by(log_losses.c.number)

logger = logging.getLogger(__name__)


class Loss(NamedTuple):
    """One loss of events. They are numbered from 1."""

    number: int
    reason: str
    found_at: datetime


def saved_losses(connection: Connection) -> list[Loss]:
    """Oldest first."""
    return [Loss(*row) for row in connection.execute(_SAVED)]


def declare_if_restored(database: Database) -> bool:
    """Saves a loss if the database comes from a backup, and says whether it does. It blocks."""
    with database.reading() as connection:
        if is_original(connection):
            return False
    with database.writing() as connection:
        take_turn(connection, log_losses.name)
        if was_restored := is_original(connection) is False:
            save_restore(connection, database.clock.now())
        mark_as_original(connection)
    return was_restored


def save_restore(connection: Connection, now: datetime) -> None:
    number = max((loss.number for loss in saved_losses(connection)), default=0) + 1
    loss = Loss(number, "the database was restored from a backup", now)
    connection.execute(insert(log_losses), loss._asdict())


class Losses:
    """Publishes each loss, on which caches are dropped, and subscriptions and jobs start over.

    Each loss is saved, so that a process that had not seen the lost events hears of it too.
    """

    def __init__(self, store: Store, publisher: Publisher) -> None:
        self.start_position = store.log.head()  # the log's head when the caches were last empty
        with store.database.reading() as connection:
            self._known = {loss.number: loss for loss in saved_losses(connection)}
        self.last = max(self._known.values(), default=None)
        self._store = store
        self._publisher = publisher
        self._declaring = asyncio.Lock()

    @property
    def count(self) -> int:
        return self.last.number if self.last else 0

    async def declare(self, reason: str, count: int) -> None:
        """Acts on a loss. `count` is how many there had been when the lost events were seen."""
        await self._accept(Loss(count + 1, reason, self._store.database.clock.now()))

    async def _accept(self, loss: Loss) -> None:
        """Acts on a loss that any process found, unless this one has done so already."""
        async with self._declaring:
            if loss.number <= self.count:
                return
            self.start_position = await self._store.database.in_reader(self._store.log.head)
            self.last = self._known[loss.number] = loss
            metrics.LOG_LOSSES.inc()
            logger.error(
                "the database has lost committed events, as after a failover or a restore: %s; "
                "dropping all caches, and going on from what is stored",
                loss.reason,
            )
            self._publisher.publish(Topic.COMMITS_LOST)

    async def compare(self, saved: Sequence[Loss]) -> None:
        """Acts on the last of the saved losses, and remembers all in case a restore drops them."""
        if saved:
            await self._accept(saved[-1])
        self._known |= {loss.number: loss for loss in saved}

    async def save(self, saved: Sequence[Loss] = ()) -> None:
        """Writes down the losses that this process knows of, beyond those `saved`."""
        database = self._store.database
        rows = [loss._asdict() for loss in self._known.values() if loss not in saved]

        def write(connection: Connection) -> None:
            take_turn(connection, log_losses.name)
            connection.execute(insert_if_absent(database, log_losses), rows)
            mark_as_original(connection)  # this loss also stands for any restore

        if rows:
            await database.write(write)
