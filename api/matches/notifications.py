"""One subscription for all of a player's matches."""

import asyncio
from collections.abc import AsyncGenerator, Coroutine, Iterator
from contextlib import aclosing
from enum import Enum
from typing import Any

import strawberry
from strawberry import enum_value, field

from api.common.context import Info
from api.common.fields import subscription
from api.matches.match import Match
from api.services import Services
from domain.match import state
from domain.match.ids import MatchId, PlayerId
from domain.match.state import MatchStatus
from infra.live.presence import EVERY_MATCH, PlayerAtMatch


@strawberry.enum(description="What a notification is about. More kinds may be added.")
class NotificationKind(Enum):
    MATCH_STARTED = enum_value("started", description="A match of the caller's is in play.")
    YOUR_TURN = enum_value("turn", description="The caller is on turn. It comes once a turn.")
    MATCH_ENDED = enum_value("ended", description="It was finished or cancelled.")
    REMOVED = enum_value("removed", description="The host removed the caller from a lobby.")
    REMATCH_OFFERED = enum_value(
        "offered", description="`match` is a rematch that waits for the caller to join."
    )


@strawberry.type(description="News of one of the caller's matches.")
class Notification:
    kind: NotificationKind = field(description="What happened.")
    match: Match = field(description="The match, as it is when this is sent.")
    seat: int | None = field(description="The caller's seat there, if any.")


@strawberry.type
class NotificationSubscriptions:
    @subscription(
        "News of all of the caller's matches. It begins with MATCH_STARTED for each that is in "
        "play, and YOUR_TURN for each that waits for the caller. It needs a token."
    )
    async def my_notifications(self, info: Info) -> AsyncGenerator[Notification, None]:
        services = info.context.services
        player = (await info.context.caller(may_be_read_only=True)).player_id
        with services.presence.connection(PlayerAtMatch(player, EVERY_MATCH)):
            async with aclosing(_Inbox(services, player).read()) as notifications:
                async for notification in notifications:
                    yield notification


class _Inbox:
    """Holds only the newest state of each match, so a slow reader queues nothing up."""

    def __init__(self, services: Services, player: PlayerId) -> None:
        self._services = services
        self._player = player
        self._told: dict[MatchId, state.Match | None] = {}
        self._untold: dict[MatchId, state.Match] = {}
        self._tasks: set[asyncio.Task[None]] = set()
        self._failure: BaseException | None = None
        self._news = asyncio.Event()

    async def read(self) -> AsyncGenerator[Notification, None]:
        self._start(self._find_matches())
        try:
            while self._failure is None:
                if not self._untold:
                    self._news.clear()
                    await self._news.wait()
                    continue
                match = self._untold.pop(next(iter(self._untold)))
                before, self._told[match.id] = self._told[match.id], match
                if self._is_over(match):
                    del self._told[match.id]
                seat = match.seat_of(self._player)
                for kind in _news_for(self._player, before, match):
                    yield Notification(kind=kind, match=Match(state=match), seat=seat)
            raise self._failure
        finally:
            for task in self._tasks:
                task.cancel()

    async def _find_matches(self) -> None:
        async with aclosing(self._services.player_matches.follow([self._player])) as match_ids:
            async for match_id in match_ids:
                if match_id not in self._told:
                    self._told[match_id] = None
                    self._start(self._watch(match_id))

    async def _watch(self, match_id: MatchId) -> None:
        stream = await self._services.matches.open(match_id)
        seen = None
        async for match in stream.watch():
            stage = (match.status, match.removed, match.position and match.position.turn)
            if stage != seen or match_id in self._untold:
                seen = stage
                self._untold[match_id] = match
                self._news.set()
            if self._is_over(match):
                return

    def _is_over(self, match: state.Match) -> bool:
        """Someone who has left a lobby may come back, until it starts."""
        is_open = match.status is MatchStatus.OPEN
        return match.has_ended or not (is_open or self._player in match.players)

    def _start(self, work: Coroutine[Any, Any, None]) -> None:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._on_done)

    def _on_done(self, task: asyncio.Task[None]) -> None:
        self._tasks.discard(task)
        if not task.cancelled() and task.exception():
            self._failure = task.exception()
            self._news.set()


def _news_for(
    player: PlayerId, before: state.Match | None, match: state.Match
) -> Iterator[NotificationKind]:
    if player in match.removed:
        if before is None or player not in before.removed:
            yield NotificationKind.REMOVED
    elif player not in match.players:
        if before is None and match.rematch_of and match.status is MatchStatus.OPEN:
            yield NotificationKind.REMATCH_OFFERED
    else:
        if match.started_at and not (before and before.started_at):
            yield NotificationKind.MATCH_STARTED
        if match.on_turn and match.on_turn.player == player:
            yield NotificationKind.YOUR_TURN
        if match.has_ended:
            yield NotificationKind.MATCH_ENDED
