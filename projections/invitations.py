"""The invitations that wait for an answer. It is a part of `ActiveMatches`."""

from collections import Counter
from typing import Any

from sqlalchemy import (
    BigInteger,
    Column,
    ColumnElement,
    CompoundSelect,
    Connection,
    ScalarSelect,
    Text,
    delete,
    func,
    insert,
    select,
    union,
)

from domain.match import events
from domain.match.ids import MatchId, PlayerId
from infra.database.database import Database
from infra.database.tables import UtcDateTime
from infra.event_log import LoggedEntry
from infra.event_log.set_aside import is_not_set_aside
from infra.matches.invitations import Invitation
from infra.social.blocks import estranged_from
from projections.listed_match import ListedMatch
from projections.projection import Tables


class Invitations:
    """One row for each invitation that has been neither accepted nor ended."""

    def __init__(self, database: Database, tables: Tables) -> None:
        self._database = database
        self._table = tables.table(
            "live_invitations",
            Column("match_id", Text, primary_key=True),
            Column("player_id", Text, primary_key=True),
            Column("organizer_id", Text, nullable=False),
            Column("position", BigInteger, nullable=False),
            Column("closes_at", UtcDateTime),
        )
        self._row = self._table.c
        tables.index("live_invitations_by_player", self._row.player_id)
        tables.index("live_invitations_by_organizer", self._row.organizer_id)

    def add(self, connection: Connection, logged: LoggedEntry, invitation: Invitation) -> None:
        inviter, guests, _, closes_at = invitation
        table = {"match_id": logged.match_id, "position": logged.position, "closes_at": closes_at}
        if rows := [{**table, "organizer_id": inviter, "player_id": id} for id in guests]:
            connection.execute(insert(self._table), rows)

    def apply(self, connection: Connection, logged: LoggedEntry) -> None:
        remove = delete(self._table).where(self._row.match_id == logged.match_id)
        match logged.entry.event:
            case events.PlayerJoined(player=player):
                connection.execute(remove.where(self._row.player_id == player))
            case events.MatchStarted() | events.MatchCancelled():
                connection.execute(remove)

    async def page_of(
        self, player: PlayerId, limit: int | None = None, before: int | None = None, *, sent: bool
    ) -> list[ListedMatch]:
        """The tables that wait for the player, or else those that they invited to, newest first."""
        row = self._row
        query = select(row.position, row.match_id).distinct().where(*self._of(player, sent))
        if before is not None:
            query = query.where(row.position < before)
        query = query.order_by(row.position.desc()).limit(limit)
        return await self._database.read(lambda db: [ListedMatch(*r) for r in db.execute(query)])

    async def count_of(self, player: PlayerId, *, sent: bool) -> int:
        query = select(func.count(self._row.match_id.distinct())).where(*self._of(player, sent))
        return await self._database.read(lambda db: db.execute(query).scalar_one())

    async def tables_of(self, player: PlayerId, *, with_blocked: bool = False) -> list[MatchId]:
        """The tables that wait for the player, and those that they invited to, oldest first."""
        row = self._row
        invited = row.player_id == player if with_blocked else self._of(player, sent=False)[0]
        query = select(row.match_id, row.position).distinct().order_by(row.position)
        query = query.where(invited | (row.organizer_id == player), is_not_set_aside(row.match_id))
        return await self._database.read(lambda db: list(db.scalars(query)))

    async def sent_by(self, organizer: PlayerId) -> Counter[PlayerId]:
        """How many of the organiser's invitations each player has yet to answer."""
        query = select(self._row.player_id).where(*self._of(organizer, sent=True))
        return await self._database.read(lambda db: Counter(db.scalars(query)))

    def everyone(self) -> CompoundSelect[Any]:
        """The query for all who have sent an open invitation, or got one."""
        row = self._row
        ids = row.player_id, row.organizer_id
        return union(*(select(id).where(is_not_set_aside(row.match_id)) for id in ids))

    def closing_time(self, match_id: ColumnElement[str]) -> ScalarSelect[Any]:
        """The query for the time at which a table closes, if its organiser set one."""
        query = select(self._row.closes_at).where(self._row.match_id == match_id)
        return query.limit(1).scalar_subquery()

    def _of(self, player: PlayerId, sent: bool) -> tuple[ColumnElement[bool], ColumnElement[bool]]:
        row = self._row
        received = (row.player_id == player) & row.organizer_id.not_in(estranged_from(player))
        return row.organizer_id == player if sent else received, is_not_set_aside(row.match_id)
