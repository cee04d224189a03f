"""The matches that have not ended, and who takes part in them.

It follows no move and no turn, so a match in play costs it nothing.
"""

from collections.abc import Collection
from datetime import datetime, timedelta
from typing import NamedTuple

from sqlalchemy import (
    BigInteger,
    Column,
    Connection,
    Integer,
    Text,
    delete,
    func,
    insert,
    select,
    union,
    update,
)

from domain.game.events import MatchFinished, PlayerExpelled, PlayerResigned, PlayerTimedOut
from domain.match import events
from domain.match.bot_players import ALL_BOTS
from domain.match.ids import MatchId, PlayerId
from infra.accounts.rows import closed_among
from infra.database.tables import UtcDateTime, match_secrets
from infra.event_log import LoggedEntry
from infra.event_log.set_aside import is_not_set_aside
from infra.matches.invitations import Invitation, invitation_in
from infra.store import Store
from projections.invitations import Invitations
from projections.listed_match import ListedMatch
from projections.projection import Projection, Tables


class ActiveMatch(NamedTuple):
    """An open or running match.

    `position` and `since` are those of its start, or of its creation while it is open.
    """

    match_id: MatchId
    position: int
    since: datetime
    turn_time: timedelta | None  # None while it is open
    closes_at: datetime | None  # as its organiser set it


class ActiveMatches(Projection[tuple[LoggedEntry, Invitation | None]]):
    """The projection of open and running matches, and of the players still in them."""

    name = "agenda"  # stored, and an argument of `ciub rebuild`
    version = 2
    serves_play = True
    event_types = (
        events.MatchCreated,
        events.TableArranged,
        events.PlayerJoined,
        events.PlayerLeft,
        events.MatchStarted,
        PlayerResigned,
        PlayerTimedOut,
        PlayerExpelled,
        MatchFinished,
        events.MatchCancelled,
    )

    def __init__(self, store: Store, tables: Tables) -> None:
        super().__init__(store, tables)
        self._matches = tables.table(
            "live_matches",
            Column("match_id", Text, primary_key=True),
            Column("position", BigInteger, nullable=False),
            Column("created_at", UtcDateTime, nullable=False),
            Column("started_at", UtcDateTime),
            Column("turn_seconds", Integer, nullable=False),
        )
        self._seats = tables.table(
            "live_seats",
            Column("match_id", Text, primary_key=True),
            Column("player_id", Text, primary_key=True),
            Column("seat", Integer, nullable=False),
            Column("position", BigInteger, nullable=False),
            Column("request_id", Text),
        )
        tables.index("live_matches_by_position", self._matches.c.position)
        tables.index("live_seats_by_player", self._seats.c.player_id, self._seats.c.position)
        self.invitations = Invitations(store.database, tables)

    def prepare(self, logged: LoggedEntry) -> tuple[LoggedEntry, Invitation | None]:
        return logged, invitation_in(self.store.log, logged)

    def apply(
        self, connection: Connection, prepared: tuple[LoggedEntry, Invitation | None]
    ) -> None:
        logged, invitation = prepared
        if invitation:
            self.invitations.add(connection, logged, invitation)
        self.invitations.apply(connection, logged)
        matches, seats = self._matches, self._seats
        position, match_id, entry = logged
        this_match, its_seats = matches.c.match_id == match_id, seats.c.match_id == match_id
        row: dict[str, object] = {"match_id": match_id, "position": position}
        match entry.event:
            case events.MatchCreated(options=options):
                row |= {"created_at": entry.at, "turn_seconds": options.turn_seconds}
                connection.execute(insert(matches), row)
            case events.PlayerJoined(seat, player):
                row |= {"player_id": player, "seat": seat, "request_id": entry.request_id}
                connection.execute(insert(seats), row)
            case events.PlayerLeft(seat):
                connection.execute(delete(seats).where(its_seats, seats.c.seat == seat))
                later = update(seats).where(its_seats, seats.c.seat > seat)
                connection.execute(later.values(seat=seats.c.seat - 1))
            case events.MatchStarted():
                started = {"position": position, "started_at": entry.at}
                connection.execute(update(matches).where(this_match), started)
            case PlayerResigned(seat) | PlayerTimedOut(seat) | PlayerExpelled(seat):
                connection.execute(delete(seats).where(its_seats, seats.c.seat == seat))
            case MatchFinished() | events.MatchCancelled():
                connection.execute(delete(seats).where(its_seats))
                connection.execute(delete(matches).where(this_match))

    async def matches_of(self, player_id: PlayerId) -> list[MatchId]:
        """The open and running matches that the player has not left, the last joined first."""
        return [row.match_id for row in await self.page_of(player_id)]

    async def page_of(
        self, player_id: PlayerId, limit: int | None = None, before: int | None = None
    ) -> list[ListedMatch]:
        """A page of `matches_of`. Each position is where in the log the player sat down."""
        seats = self._seats.c
        query = select(seats.position, seats.match_id).where(seats.player_id == player_id)
        query = query.where(is_not_set_aside(seats.match_id))
        if before is not None:
            query = query.where(seats.position < before)
        query = query.order_by(seats.position.desc()).limit(limit)
        return await self.store.database.read(
            lambda db: [ListedMatch(*row) for row in db.execute(query)]
        )

    async def count_of(self, player_id: PlayerId) -> int:
        seats = self._seats.c
        return await self.store.database.count(
            seats.player_id == player_id, is_not_set_aside(seats.match_id)
        )

    async def counts(self) -> tuple[int, int]:
        """How many matches are open, and how many are being played."""
        matches = self._matches.c
        query = select(func.count(matches.match_id), func.count(matches.started_at))
        live, playing = await self.read(lambda db: db.execute(query).one())
        return live - playing, playing

    async def joined_by_request(self, player_id: PlayerId, request_id: str) -> MatchId | None:
        """The active match in which this request seated the player, or None."""
        seats = self._seats.c
        query = select(seats.match_id).where(
            seats.player_id == player_id,
            seats.request_id == request_id,
            is_not_set_aside(seats.match_id),
        )
        found: MatchId | None = await self.store.database.read(lambda db: db.scalar(query))
        return found

    async def hosted_with_bots(self, host: PlayerId) -> set[MatchId]:
        """The active matches with a server's bot that this player opened, and may have left."""
        seats, secrets = self._seats.c, match_secrets.c
        query = select(seats.match_id).where(
            seats.player_id.in_(ALL_BOTS), is_not_set_aside(seats.match_id)
        )
        query = query.where(secrets.match_id == seats.match_id, secrets.host_id == host)
        return await self.store.database.read(lambda db: set(db.scalars(query)))

    async def seated_though_closed(self) -> list[PlayerId]:
        """The banned and erased players who still sit in a match, or have an open invitation."""
        seats = self._seats.c
        seated = select(seats.player_id).where(is_not_set_aside(seats.match_id))
        queries = closed_among(seated), closed_among(self.invitations.everyone())
        return await self.store.database.read(lambda db: list(db.scalars(union(*queries))))

    async def opened_or_started(self, after: int) -> list[ActiveMatch]:
        """The active matches that were opened or started above a position, in the log's order."""
        position = self._matches.c.position
        closes_at = self.invitations.closing_time(self._matches.c.match_id).label("closes_at")
        query = select(self._matches, closes_at).where(position > after).order_by(position)
        return [
            ActiveMatch(
                row.match_id,
                row.position,
                since=row.started_at or row.created_at,
                turn_time=timedelta(seconds=row.turn_seconds) if row.started_at else None,
                closes_at=row.closes_at,
            )
            for row in await self.store.database.read(lambda db: db.execute(query).all())
        ]

    async def still_active(self, match_ids: Collection[MatchId]) -> list[MatchId]:
        match_id = self._matches.c.match_id
        query = select(match_id).where(match_id.in_(match_ids))
        return await self.store.database.read(lambda db: list(db.scalars(query)))
