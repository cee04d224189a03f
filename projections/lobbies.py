"""The matches that wait for players."""

from collections.abc import Collection
from typing import NamedTuple

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    ColumnElement,
    Connection,
    Integer,
    Text,
    and_,
    delete,
    insert,
    select,
    update,
)

from domain.game.rules import GameLength, RuleSet
from domain.match import events
from domain.match.bot_players import ALL_BOTS
from domain.match.commands import Create
from domain.match.ids import MatchId, PlayerId
from domain.match.options import MAX_TURN_SECONDS, MIN_TURN_SECONDS, Options
from infra.event_log import LoggedEntry
from infra.event_log.set_aside import is_not_set_aside
from infra.store import Store
from projections.listed_match import ListedMatch
from projections.projection import EventProjection, Tables


class LobbyCriteria(NamedTuple):
    """Which lobbies to list. None allows anything."""

    rules: RuleSet | None = None
    length: GameLength | None = None
    max_players: int | None = None
    auto_start: bool | None = None
    rated: bool | None = None
    has_free_seat: bool | None = None
    has_bots: bool | None = None
    min_turn_seconds: int | None = None
    max_turn_seconds: int | None = None

    @classmethod
    def exactly(cls, options: Options) -> "LobbyCriteria":
        """The criteria for a lobby with just these options, a free seat and no bots."""
        return cls(
            options.rules,
            options.length,
            options.max_players,
            options.auto_start,
            options.rated,
            has_free_seat=True,
            has_bots=False,
            min_turn_seconds=options.turn_seconds,
            max_turn_seconds=options.turn_seconds,
        )

    def can_fit(self, options: Options) -> bool:
        """Whether a lobby with these options fits, with some number of players and bots."""
        seconds = options.turn_seconds
        return (
            (self.min_turn_seconds is None or seconds >= self.min_turn_seconds)
            and (self.max_turn_seconds is None or seconds <= self.max_turn_seconds)
            and self.rules in (None, options.rules)
            and self.length in (None, options.length)
            and self.max_players in (None, options.max_players)
            and self.auto_start in (None, options.auto_start)
        )


class Lobbies(EventProjection):
    """The open matches but for arranged ones. Private ones and rematches are not listed."""

    name = "lobbies"
    version = 1
    serves_play = True
    event_types = (
        events.MatchCreated,
        events.PlayerJoined,
        events.PlayerLeft,
        events.MatchStarted,
        events.MatchCancelled,
    )

    def __init__(self, store: Store, tables: Tables) -> None:
        super().__init__(store, tables)
        self._lobbies = tables.table(
            "lobbies",
            Column("match_id", Text, primary_key=True),
            Column("position", BigInteger, nullable=False),
            Column("host_id", Text, nullable=False),
            Column("listed", Boolean, nullable=False),
            Column("rules", Text, nullable=False),
            Column("length", Text, nullable=False),
            Column("max_players", Integer, nullable=False),
            Column("auto_start", Boolean, nullable=False),
            Column("rated", Boolean, nullable=False),
            Column("turn_seconds", Integer, nullable=False),
            Column("seated", Integer, nullable=False, default=0),
            Column("bots", Integer, nullable=False, default=0),
        )
        tables.index("lobbies_by_position", self._lobbies.c.position)
        tables.index("lobbies_by_host", self._lobbies.c.host_id)

    def apply(self, connection: Connection, logged: LoggedEntry) -> None:
        lobbies = self._lobbies
        this_one = lobbies.c.match_id == logged.match_id
        match event := logged.entry.event:
            case events.MatchCreated() if not isinstance(logged.entry.command, Create):
                pass
            case events.MatchCreated(options=options, rematch_of=rematch_of):
                row = {
                    "match_id": logged.match_id,
                    "position": logged.position,
                    "host_id": logged.entry.actor,
                    "listed": not options.private and rematch_of is None,
                    "rules": options.rules.value,
                    "length": options.length.value,
                    "max_players": options.max_players,
                    "auto_start": options.auto_start,
                    "rated": options.rated,
                    "turn_seconds": options.turn_seconds,
                }
                connection.execute(insert(lobbies), row)
            case events.PlayerJoined(player=player) | events.PlayerLeft(player=player):
                step = 1 if isinstance(event, events.PlayerJoined) else -1
                seated, bots = lobbies.c.seated + step, lobbies.c.bots + step * (player in ALL_BOTS)
                connection.execute(update(lobbies).where(this_one).values(seated=seated, bots=bots))
            case _:
                connection.execute(delete(lobbies).where(this_one))

    async def page(
        self, wanted: LobbyCriteria, limit: int, before: int | None = None
    ) -> list[ListedMatch]:
        """Listed lobbies, newest first."""
        lobbies = self._lobbies.c
        query = select(lobbies.position, lobbies.match_id).where(self._fitting(wanted))
        if before is not None:
            query = query.where(lobbies.position < before)
        query = query.order_by(lobbies.position.desc()).limit(limit)
        return await self.store.database.read(
            lambda db: [ListedMatch(*row) for row in db.execute(query)]
        )

    async def oldest(self, wanted: LobbyCriteria, limit: int) -> list[MatchId]:
        """Listed lobbies, oldest first."""
        lobbies = self._lobbies.c
        query = select(lobbies.match_id).where(self._fitting(wanted))
        query = query.order_by(lobbies.position).limit(limit)
        return await self.store.database.read(lambda db: list(db.scalars(query)))

    async def open_among(self, match_ids: Collection[MatchId]) -> set[MatchId]:
        query = select(self._lobbies.c.match_id).where(self._lobbies.c.match_id.in_(match_ids))
        return await self.store.database.read(lambda db: set(db.scalars(query)))

    async def count(self, wanted: LobbyCriteria) -> int:
        return await self.store.database.count(self._fitting(wanted))

    async def count_hosted_by(self, player_id: PlayerId) -> int:
        lobbies = self._lobbies.c
        return await self.store.database.count(
            lobbies.host_id == player_id, is_not_set_aside(lobbies.match_id)
        )

    def _fitting(self, wanted: LobbyCriteria) -> ColumnElement[bool]:
        lobbies = self._lobbies.c
        equal = (
            (lobbies.rules, wanted.rules and wanted.rules.value),
            (lobbies.length, wanted.length and wanted.length.value),
            (lobbies.max_players, wanted.max_players),
            (lobbies.auto_start, wanted.auto_start),
            (and_(lobbies.rated, lobbies.bots == 0), wanted.rated),
            (lobbies.seated < lobbies.max_players, wanted.has_free_seat),
            (lobbies.bots > 0, wanted.has_bots),
        )
        shortest = MIN_TURN_SECONDS if wanted.min_turn_seconds is None else wanted.min_turn_seconds
        longest = MAX_TURN_SECONDS if wanted.max_turn_seconds is None else wanted.max_turn_seconds
        return and_(
            lobbies.listed,
            is_not_set_aside(lobbies.match_id),
            lobbies.turn_seconds.between(shortest, longest),
            *(column == value for column, value in equal if value is not None),
        )
