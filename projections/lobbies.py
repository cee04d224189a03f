"""The matches that wait for players."""

from typing import NamedTuple

from sqlalchemy import BigInteger, Boolean, Column, Connection, Text, delete, insert, select

from domain.match import events
from domain.match.options import MatchId
from infra.event_log import Notice
from infra.store import Store
from projections.projection import Projection, Tables


class Lobby(NamedTuple):
    position: int
    match_id: MatchId


class Lobbies(Projection[Notice]):
    name = "lobbies"
    version = 1
    event_types = (events.MatchCreated, events.MatchStarted, events.MatchCancelled)

    def __init__(self, store: Store, tables: Tables) -> None:
        super().__init__(store, tables)
        self._lobbies = tables.table(
            "lobbies",
            Column("match_id", Text, primary_key=True),
            Column("position", BigInteger, nullable=False),
            Column("private", Boolean, nullable=False),
        )
        tables.index("lobbies_by_position", self._lobbies.c.position)

    def digest(self, notice: Notice) -> Notice:
        return notice

    def apply(self, connection: Connection, fact: Notice) -> None:
        lobbies = self._lobbies
        match fact.entry.event:
            case events.MatchCreated(options=options):
                row = {"match_id": fact.match_id, "position": fact.position}
                connection.execute(insert(lobbies).values(**row, private=options.private))
            case _:
                connection.execute(delete(lobbies).where(lobbies.c.match_id == fact.match_id))

    async def page(self, limit: int, before: int | None) -> list[Lobby]:
        """Public lobbies, newest first."""
        lobbies = self._lobbies.c
        query = select(lobbies.position, lobbies.match_id).where(~lobbies.private)
        if before is not None:
            query = query.where(lobbies.position < before)
        query = query.order_by(lobbies.position.desc()).limit(limit)
        return await self.store.database.read(lambda db: [Lobby(*row) for row in db.execute(query)])
