"""Who has blocked whom."""

from collections.abc import Collection
from typing import Any, Final

from sqlalchemy import CompoundSelect, Connection, delete, func, select, union

from domain.match.ids import PlayerId
from domain.reasons import Reason
from domain.refusals import Refused
from infra.accounts import rows
from infra.accounts.viewers import Viewer
from infra.database.database import Database
from infra.database.sql import insert_if_absent
from infra.database.tables import blocks
from infra.social.amendments import AmendmentKind, note_amendment

MAX_BLOCKS: Final = 1000

_columns: Final = blocks.c


def estranged_from(player_id: PlayerId) -> CompoundSelect[Any]:
    """The query for those whom the player has blocked, and those who have blocked the player."""
    return union(
        select(_columns.blocked_id).where(_columns.blocker_id == player_id),
        select(_columns.blocker_id).where(_columns.blocked_id == player_id),
    )


class Blocks:
    """Reads and writes the table `blocks`."""

    def __init__(self, database: Database) -> None:
        self._database = database

    async def add(self, blocker: Viewer, blocked: PlayerId) -> None:
        def change(connection: Connection) -> None:
            rows.lock_own(connection, blocker, self._database.clock.now())
            row = {"blocker_id": blocker.player_id, "blocked_id": blocked}
            connection.execute(insert_if_absent(self._database, blocks), row)
            theirs = select(func.count()).where(_columns.blocker_id == blocker.player_id)
            if connection.execute(theirs).scalar_one() > MAX_BLOCKS:
                raise Refused(Reason.TOO_MANY_BLOCKS, most=MAX_BLOCKS)
            note_amendment(self._database, connection, AmendmentKind.BLOCKS, blocker.player_id)

        await self._database.write(change)

    async def lift(self, blocker: PlayerId, blocked: PlayerId) -> None:
        def change(connection: Connection) -> None:
            is_it = _columns.blocker_id == blocker, _columns.blocked_id == blocked
            if connection.execute(delete(blocks).where(*is_it)).rowcount:
                note_amendment(self._database, connection, AmendmentKind.BLOCKS, blocker)

        await self._database.write(change)

    async def page(self, blocker: PlayerId, limit: int, after: PlayerId | None) -> list[PlayerId]:
        """Those whom a player has blocked, in the order of their ids."""
        blocked = _columns.blocked_id
        query = select(blocked).where(_columns.blocker_id == blocker, blocked > (after or ""))
        query = query.order_by(blocked).limit(limit)
        return await self._database.read(lambda db: list(db.scalars(query)))

    async def count(self, blocker: PlayerId) -> int:
        return await self._database.count(_columns.blocker_id == blocker)

    async def blocked_among(
        self, blocker: PlayerId, players: Collection[PlayerId]
    ) -> set[PlayerId]:
        """Those of these players whom the blocker has blocked."""
        blocked = _columns.blocked_id
        query = select(blocked).where(_columns.blocker_id == blocker, blocked.in_(players))
        return await self._database.read(lambda db: set(db.scalars(query)))

    async def estranged(self, player_id: PlayerId) -> set[PlayerId]:
        """All who are kept apart from the player, by a block in either direction."""
        return await self._database.read(lambda db: set(db.scalars(estranged_from(player_id))))
