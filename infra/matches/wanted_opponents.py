"""Whom the players who asked for a quick match are willing to play."""

from collections.abc import Collection
from datetime import timedelta
from typing import Final

from sqlalchemy import delete, select

from domain.match.ids import MatchId, PlayerId
from domain.match.player_kind import PlayerKind
from infra.database.database import Database
from infra.database.sql import upsert
from infra.database.tables import wanted_opponents

SEATING_TIME: Final = timedelta(minutes=1)  # a wish is stored before its table is opened
OLD_AT_A_TIME: Final = 1000

_columns: Final = wanted_opponents.c


class WantedOpponents:
    """Reads and writes the table `wanted_opponents`."""

    def __init__(self, database: Database) -> None:
        self._database = database

    async def note(self, match_id: MatchId, player: PlayerId, kind: PlayerKind) -> None:
        now = self._database.clock.now()
        row = {"match_id": match_id, "player_id": player, "kind": kind, "asked_at": now}
        await self._database.write(
            lambda db: db.execute(upsert(self._database, wanted_opponents), row)
        )

    async def at(
        self, match_ids: Collection[MatchId]
    ) -> dict[tuple[MatchId, PlayerId], PlayerKind]:
        """The wishes at these tables, also of players who have left them."""
        query = select(*_columns["match_id", "player_id", "kind"])
        query = query.where(_columns.match_id.in_(match_ids))
        rows = await self._database.read(lambda db: db.execute(query).all())
        return {(match_id, player): PlayerKind(kind) for match_id, player, kind in rows}

    async def old_matches(self) -> set[MatchId]:
        """Some of the matches that have wishes, and have had the time to be opened."""
        is_old = _columns.asked_at < self._database.clock.now() - SEATING_TIME
        query = select(_columns.match_id).where(is_old).order_by(_columns.asked_at)
        return await self._database.read(lambda db: set(db.scalars(query.limit(OLD_AT_A_TIME))))

    async def forget(self, match_ids: Collection[MatchId]) -> None:
        if match_ids:
            statement = delete(wanted_opponents).where(_columns.match_id.in_(match_ids))
            await self._database.write(lambda db: db.execute(statement))
