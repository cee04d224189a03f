"""All matches: by their creation, by their players, and in the order of their results."""

from datetime import datetime
from typing import NamedTuple

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    ColumnElement,
    Connection,
    Select,
    Text,
    delete,
    func,
    insert,
    literal,
    select,
    tuple_,
    update,
)

from domain.game.events import MatchFinished
from domain.game.rules import GameLength, RuleSet
from domain.match import events
from domain.match.commands import Arrange
from domain.match.ids import MatchId, PlayerId
from domain.match.state import MatchStatus
from infra.database.microseconds import to_microseconds
from infra.event_log import LoggedEntry
from infra.event_log.set_aside import is_not_set_aside
from infra.store import Store
from infra.visibility import is_private, is_public
from projections.projection import EventProjection, Tables


class MatchFilter(NamedTuple):
    """Which matches to list. None allows anything."""

    player: PlayerId | None = None
    status: MatchStatus | None = None
    rules: RuleSet | None = None
    length: GameLength | None = None
    rated: bool | None = None
    since: datetime | None = None
    until: datetime | None = None
    private: bool | None = None
    with_unlisted: bool = False  # hidden matches, and arranged ones that have not started


class HistoryKey(NamedTuple):
    """A match's place in history. It never changes, which keeps cursors stable."""

    created: int
    match_id: MatchId


class History(EventProjection):
    """The projection that lists every match, with its status, options and players."""

    name = "history"
    version = 1
    event_types = (
        events.MatchCreated,
        events.PlayerJoined,
        events.PlayerLeft,
        events.MatchStarted,
        events.MatchCancelled,
        MatchFinished,
    )

    def __init__(self, store: Store, tables: Tables) -> None:
        super().__init__(store, tables)
        self._matches = tables.table(
            "history",
            Column("match_id", Text, primary_key=True),
            Column("created", BigInteger, nullable=False),  # in microseconds
            Column("status", Text, nullable=False),
            Column("rules", Text, nullable=False),
            Column("length", Text, nullable=False),
            Column("rated", Boolean, nullable=False),
            Column("listed", Boolean, nullable=False),
            Column("result_position", BigInteger),
        )
        self._seats = tables.table(
            "history_seats",
            Column("player", Text, primary_key=True),
            Column("created", BigInteger, primary_key=True),
            Column("match_id", Text, primary_key=True),
        )
        matches = self._matches.c
        tables.index("history_by_time", matches.created, matches.match_id)
        tables.index("history_by_status", matches.status, matches.created, matches.match_id)
        tables.index("history_by_result", matches.result_position)

    def apply(self, connection: Connection, logged: LoggedEntry) -> None:
        matches, seats = self._matches.c, self._seats.c
        is_this = matches.match_id == logged.match_id
        change = update(self._matches).where(is_this)
        match logged.entry.event:
            case events.MatchCreated(options=options):
                row = {
                    "match_id": logged.match_id,
                    "created": to_microseconds(logged.entry.at),
                    "status": MatchStatus.OPEN,
                    "rules": options.rules,
                    "length": options.length,
                    "rated": options.rated,
                    "listed": not (options.private or isinstance(logged.entry.command, Arrange)),
                }
                connection.execute(insert(self._matches), row)
            case events.PlayerJoined(player=player):
                seat = select(literal(player), matches.created, matches.match_id).where(is_this)
                connection.execute(insert(self._seats).from_select(seats.keys(), seat))
            case events.PlayerLeft(player=player):
                created = select(matches.created).where(is_this).scalar_subquery()
                left = seats.player == player, seats.match_id == logged.match_id
                connection.execute(delete(self._seats).where(*left, seats.created == created))
            case events.MatchStarted(rated=rated):
                listed = matches.listed | ~is_private(matches.match_id)
                connection.execute(
                    change.values(status=MatchStatus.PLAYING, rated=rated, listed=listed)
                )
            case events.MatchCancelled():
                connection.execute(change, {"status": MatchStatus.CANCELLED})
            case MatchFinished():
                result = {"status": MatchStatus.FINISHED, "result_position": logged.position}
                connection.execute(change, {**result, "listed": True})

    async def page(
        self, wanted: MatchFilter, limit: int, before: HistoryKey | None
    ) -> list[HistoryKey]:
        """A page of matches, newest first."""
        query = self._fitting(wanted)
        created, match_id = query.selected_columns
        if before:
            query = query.where(tuple_(created, match_id) < before)
        query = query.order_by(created.desc(), match_id.desc()).limit(limit)
        return await self.read(lambda db: [HistoryKey(*row) for row in db.execute(query)])

    async def count(self, wanted: MatchFilter) -> int:
        query = select(func.count()).select_from(self._fitting(wanted).subquery())
        return await self.read(lambda db: db.execute(query).scalar_one())

    def _fitting(self, wanted: MatchFilter) -> Select[int, MatchId]:
        matches = self._matches.c
        source = self._seats.c if wanted.player else matches
        query = select(source.created, source.match_id).where(is_not_set_aside(matches.match_id))
        if not wanted.with_unlisted:
            query = query.where(matches.listed, self._is_public())
        if wanted.player:
            query = query.where(source.player == wanted.player, matches.match_id == source.match_id)
        for name in ("status", "rules", "length", "rated"):
            if (value := getattr(wanted, name)) is not None:
                query = query.where(matches[name] == value)
        if wanted.private is not None:
            private = is_private(matches.match_id)
            query = query.where(private if wanted.private else ~private)
        if wanted.since:
            query = query.where(source.created >= to_microseconds(wanted.since))
        if wanted.until:
            query = query.where(source.created < to_microseconds(wanted.until))
        return query

    def _is_public(self) -> ColumnElement[bool]:
        matches = self._matches.c
        return is_public(matches.match_id, matches.rated & matches.result_position.is_not(None))

    async def rated_matches_of(
        self, player: PlayerId, *, but_for: Select[MatchId] | None = None
    ) -> list[MatchId]:
        """The player's rated matches that have a result or will have one, private ones too."""
        matches, seats = self._matches.c, self._seats.c
        query = select(seats.match_id).where(
            seats.player == player,
            matches.match_id == seats.match_id,
            matches.rated,
            matches.status.in_([MatchStatus.PLAYING, MatchStatus.FINISHED]),
        )
        if but_for is not None:
            query = query.where(seats.match_id.not_in(but_for))
        return await self.read(lambda db: list(db.scalars(query.order_by(seats.created))))

    async def results(self, limit: int, after: MatchId | None) -> list[MatchId] | None:
        """Public results in the order of the log. None if `after` is no finished match."""
        matches, log = self._matches.c, self.store.log

        def query(connection: Connection) -> list[MatchId] | None:
            known = select(matches.result_position).where(matches.match_id == after)
            position = 0 if after is None else connection.scalar(known)
            if position is None and after and after in log.set_aside:
                position = log.last_position(after)  # a rebuild has left its result out
            if position is None:
                return None
            later = select(matches.match_id).where(matches.result_position > position)
            later = later.where(is_not_set_aside(matches.match_id), self._is_public())
            return list(connection.scalars(later.order_by(matches.result_position).limit(limit)))

        return await self.read(query)

    async def last_result(self) -> MatchId | None:
        """The match that finished last, or None."""
        matches = self._matches.c
        finished = select(matches.match_id).where(matches.result_position > 0)
        query = finished.order_by(matches.result_position.desc()).limit(1)
        last: MatchId | None = await self.read(lambda db: db.scalar(query))
        return last
