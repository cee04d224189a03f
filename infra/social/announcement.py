"""The one line that the server puts before every player."""

from collections.abc import AsyncGenerator, Collection
from typing import Final

from sqlalchemy import delete, select

from domain.user_text import tidy_line
from infra.cluster.publisher import Publisher
from infra.concurrency.feeds import all_at_each_tick
from infra.database.database import Database
from infra.database.sql import upsert
from infra.database.tables import server_announcement

MAX_LENGTH: Final = 300
HINT: Final = "announcement"


class Announcement:
    """Reads, replaces and follows it."""

    def __init__(self, database: Database, publisher: Publisher) -> None:
        self._database = database
        self._publisher = publisher

    async def read(self) -> str | None:
        query = select(server_announcement.c.text)
        text: str | None = await self._database.read(lambda db: db.scalar(query))
        return text

    async def replace(self, text: str) -> None:
        """An empty text takes it down. Raises `Refused`."""
        line = tidy_line(text, "announcement", MAX_LENGTH)
        save = upsert(self._database, server_announcement).values(id=1, text=line)
        await self._database.write(
            lambda db: db.execute(save if line else delete(server_announcement))
        )
        self._publisher.hint(HINT)

    def changes(self, followed: Collection[str]) -> AsyncGenerator[str, None]:
        """For `Feeds`."""
        return all_at_each_tick(self._publisher, [HINT], followed, self.read)
