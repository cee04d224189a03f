"""All matches: by their creation, by their players, and in the order of their results.

A match stands in the list of everyone, in that of each player and in that of each pair. Each list
is split by `Kind`, so a page merges the kinds that fit, and passes over no other match.
"""

from collections.abc import Iterator, Sequence
from datetime import datetime
from functools import cache
from itertools import combinations, product
from typing import Any, Final, NamedTuple

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    ColumnElement,
    Connection,
    Executable,
    Integer,
    Select,
    Text,
    bindparam,
    delete,
    func,
    insert,
    literal,
    select,
    true,
    tuple_,
    union_all,
)

from domain.game.events import MatchFinished
from domain.game.rules import GameLength, RuleSet
from domain.match import events
from domain.match.commands import Arrange
from domain.match.ids import MatchId, PlayerId
from domain.match.state import MatchStatus
from infra.database.microseconds import to_microseconds
from infra.database.sql import insert_if_absent, upsert
from infra.database.tables import PLAIN_TEXT
from infra.event_log import LoggedEntry
from infra.event_log.set_aside import is_not_set_aside
from infra.store import Store
from infra.visibility import is_private, is_public
from projections.projection import EventProjection, Tables
from projections.results.variants import fits

_ANYONE: Final = ""
_FOR_EVER: Final = 2**62


class Kind(NamedTuple):
    """All that a filter asks of a match, but for its players and its time."""

    status: MatchStatus
    rules: RuleSet
    length: GameLength
    rated: bool
    private: bool
    listed: bool


# A kind is stored as its index here, so a change raises the projection's version.
_KINDS: Final = [*map(Kind._make, product(MatchStatus, RuleSet, GameLength, *[(False, True)] * 3))]


class HistoryKey(NamedTuple):
    """A match's place in history. It never changes, which keeps cursors stable."""

    created: int
    match_id: MatchId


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
    opponent: PlayerId | None = None
    with_unlisted: bool = False  # hidden matches, and arranged ones that have not started

    @property
    def players(self) -> list[PlayerId]:
        return [each for each in (self.player, self.opponent) if each]

    def allows(self, kind: Kind) -> bool:
        listed = None if self.with_unlisted else True
        return fits(kind, (self.status, self.rules, self.length, self.rated, self.private, listed))

    def bounds(self, before: HistoryKey | None = None) -> dict[str, Any]:
        """The list, and the part of it, as the parameters of a statement."""
        until = HistoryKey(to_microseconds(self.until) if self.until else _FOR_EVER, MatchId(""))
        since = to_microseconds(self.since) if self.since else 0
        return {**_list_of(self.players), "since": since, **min(until, before or until)._asdict()}


class _Match(NamedTuple):
    """What the lists know of a match. `created` is in microseconds."""

    match_id: MatchId
    created: int
    kind: Kind
    players: Sequence[PlayerId] = ()

    def entries(self) -> Iterator[dict[str, Any]]:
        entry = {
            "kind": _KINDS.index(self.kind),
            "created": self.created,
            "match_id": self.match_id,
        }
        for size in range(3):
            yield from (entry | _list_of(each) for each in combinations(self.players, size))


def _list_of(players: Sequence[PlayerId]) -> dict[str, str]:
    return dict(zip(("player", "opponent"), [*sorted(players), _ANYONE, _ANYONE], strict=False))


class History(EventProjection):
    """The projection that lists every match, with its status, options and players."""

    name = "history"
    version = 2
    batch_size = 40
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
            Column("created", BigInteger, nullable=False),
            Column("kind", Integer, nullable=False),
            Column("players", Text, nullable=False),  # separated by spaces
            Column("has_public_result", Boolean, nullable=False),
            Column("result_position", BigInteger),
        )
        self._lists = tables.table(
            "history_lists",
            Column("player", Text, primary_key=True),
            Column("opponent", Text, primary_key=True),
            Column("kind", Integer, primary_key=True),
            Column("created", BigInteger, primary_key=True),
            Column("match_id", PLAIN_TEXT, primary_key=True),
            is_narrow=True,
        )
        self._kinds = tables.table(  # those that have occurred
            "history_kinds", Column("kind", Integer, primary_key=True, autoincrement=False)
        )
        matches = self._matches.c
        tables.index("history_by_result", matches.has_public_result, matches.result_position)
        self._load = select(*matches[_Match._fields]).where(matches.match_id == bindparam("id"))
        self._save = upsert(store.database, self._matches)
        self._note_kind = insert_if_absent(store.database, self._kinds)
        self._unlist = delete(self._lists).where(*(c == bindparam(c.name) for c in self._lists.c))
        self._merging = cache(self._merge)

    def apply(self, connection: Connection, logged: LoggedEntry) -> None:
        if isinstance(event := logged.entry.event, events.MatchCreated):
            match = _created(connection, logged, event)
        elif row := connection.execute(self._load, {"id": logged.match_id}).first():
            old = _Match(row.match_id, row.created, _KINDS[row.kind], row.players.split())
            connection.execute(self._unlist, list(old.entries()))
            match = _changed(connection, old, event)
        else:
            return
        kind, is_result = {"kind": _KINDS.index(match.kind)}, isinstance(event, MatchFinished)
        values = {
            "players": " ".join(match.players),
            "has_public_result": is_result and match.kind.listed,
            "result_position": logged.position if is_result else None,
        }
        connection.execute(self._save, match._asdict() | kind | values)
        connection.execute(self._note_kind, kind)
        connection.execute(insert(self._lists), list(match.entries()))

    async def page(
        self, wanted: MatchFilter, limit: int, before: HistoryKey | None
    ) -> list[HistoryKey]:
        """A page of matches, newest first."""

        def query(connection: Connection) -> list[HistoryKey]:
            occurring = connection.scalars(select(self._kinds))
            kinds = [kind for kind in occurring if wanted.allows(_KINDS[kind])]
            values = {f"kind{number}": kind for number, kind in enumerate(kinds)}
            values |= {**wanted.bounds(before), "limit": limit}
            rows = connection.execute(self._merging(len(kinds)), values) if kinds else ()
            return [HistoryKey(*row) for row in rows]

        return await self.read(query)

    async def count(self, wanted: MatchFilter) -> int:
        kinds = [number for number, kind in enumerate(_KINDS) if wanted.allows(kind)]
        query = select(func.count()).where(*self._within_bounds(), self._lists.c.kind.in_(kinds))
        return await self.read(lambda db: db.execute(query, wanted.bounds()).scalar_one())

    def _merge(self, kinds: int) -> Executable:
        """The statement for a page of so many kinds."""
        lists, limit = self._lists.c, bindparam("limit", type_=Integer)
        newest = select(lists.created, lists.match_id).where(*self._within_bounds())
        newest = newest.order_by(lists.created.desc(), lists.match_id.desc()).limit(limit)
        parts = (newest.where(lists.kind == bindparam(f"kind{n}")) for n in range(kinds))
        rows = union_all(*(select(part.subquery()) for part in parts)).subquery()
        return select(rows).order_by(*(column.desc() for column in rows.c)).limit(limit)

    def _within_bounds(self) -> list[ColumnElement[bool]]:
        lists = self._lists.c
        end = tuple_(bindparam("created", type_=BigInteger), bindparam("match_id"))
        return [
            lists.player == bindparam("player"),
            lists.opponent == bindparam("opponent"),
            lists.created >= bindparam("since"),
            tuple_(lists.created, lists.match_id) < end,
            is_not_set_aside(lists.match_id),
        ]

    async def rated_matches_of(
        self, player: PlayerId, *, but_for: Select[MatchId] | None = None
    ) -> list[MatchId]:
        """The player's rated matches that have a result or will have one, private ones too."""
        lists, started = self._lists.c, (MatchStatus.PLAYING, MatchStatus.FINISHED)
        kinds = [n for n, kind in enumerate(_KINDS) if kind.rated and kind.status in started]
        query = select(lists.match_id).where(
            lists.player == player, lists.opponent == _ANYONE, lists.kind.in_(kinds)
        )
        if but_for is not None:
            query = query.where(lists.match_id.not_in(but_for))
        return await self.read(lambda db: list(db.scalars(query.order_by(lists.created))))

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
            later = self._public_results().where(matches.result_position > position)
            later = later.where(is_not_set_aside(matches.match_id))
            return list(connection.scalars(later.order_by(matches.result_position).limit(limit)))

        return await self.read(query)

    async def last_result(self) -> MatchId | None:
        """The public result that came last, or None."""
        query = self._public_results().order_by(self._matches.c.result_position.desc()).limit(1)
        last: MatchId | None = await self.read(lambda db: db.scalar(query))
        return last

    def _public_results(self) -> Select[MatchId]:
        matches = self._matches.c
        return select(matches.match_id).where(matches.has_public_result == true())


def _created(connection: Connection, logged: LoggedEntry, event: events.MatchCreated) -> _Match:
    options, is_arranged = event.options, isinstance(logged.entry.command, Arrange)
    private = bool(connection.scalar(select(is_private(literal(logged.match_id)))))
    listed = not (private or options.private or is_arranged)
    kind = Kind(MatchStatus.OPEN, options.rules, options.length, options.rated, private, listed)
    return _Match(logged.match_id, to_microseconds(logged.entry.at), kind)


def _changed(connection: Connection, match: _Match, event: events.Event) -> _Match:
    kind, players = match.kind, match.players
    match event:
        case events.PlayerJoined(player=player):
            players = [*players, player]
        case events.PlayerLeft(player=player):
            players = [each for each in players if each != player]
        case events.MatchStarted(rated=rated):
            kind = kind._replace(status=MatchStatus.PLAYING, rated=rated, listed=not kind.private)
        case events.MatchCancelled():
            kind = kind._replace(status=MatchStatus.CANCELLED)
        case MatchFinished():
            public = select(is_public(literal(match.match_id), literal(kind.rated)))
            listed = kind.listed or bool(connection.scalar(public))
            kind = kind._replace(status=MatchStatus.FINISHED, listed=listed)
    return match._replace(kind=kind, players=players)
