"""What is news to a player: a match that starts or ends, their turn, a removal, a rematch."""

import asyncio
from collections.abc import AsyncGenerator, Coroutine, Iterator
from contextlib import aclosing
from enum import Enum, auto
from typing import Any, NamedTuple

from api.services import Services
from api.usecases.permissions import Caller, Role, requires
from domain.match.ids import MatchId, PlayerId
from domain.match.state import Match, MatchStatus
from infra.errors import DamagedMatch
from infra.live.presence import ANY_MATCH, PlayerAtMatch


class NewsKind(Enum):
    """What a piece of news is about."""

    MATCH_STARTED = auto()
    YOUR_TURN = auto()
    MATCH_ENDED = auto()
    REMOVED = auto()
    REMATCH_OFFERED = auto()


class News(NamedTuple):
    """One piece of news, with the match as it now stands and the player's seat there, if any."""

    kind: NewsKind
    match: Match
    seat: int | None


@requires(Role.READER)
async def follow_news(services: Services, caller: Caller) -> AsyncGenerator[News, None]:
    """Yields news of the caller's matches, beginning with how they stand now.

    The caller counts as connected to all of them meanwhile.
    """
    with services.presence.connection(PlayerAtMatch(caller.id, ANY_MATCH)):
        async with aclosing(_Inbox(services, caller).read()) as inbox:
            async for news in inbox:
                yield news


class _Inbox:
    """One player's untold news. It holds each match's newest state only, so nothing queues up."""

    def __init__(self, services: Services, caller: Caller) -> None:
        self._services = services
        self._player = caller.id
        self._address = caller.address
        self._told: dict[MatchId, Match | None] = {}
        self._untold: dict[MatchId, Match] = {}
        self._tasks: set[asyncio.Task[None]] = set()
        self._failure: BaseException | None = None
        self._news = asyncio.Event()

    async def read(self) -> AsyncGenerator[News, None]:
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
                    yield News(kind, match, seat)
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
        self._services.reads.add_subscription(self._address)  # it holds as much as one does
        try:
            await self._pass_on(match_id)
        finally:
            self._services.reads.remove_subscription(self._address)

    async def _pass_on(self, match_id: MatchId) -> None:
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

    def _is_over(self, match: Match) -> bool:
        """Whether no more news can come. A player who left a lobby may return until it starts."""
        is_open = match.status is MatchStatus.OPEN
        return match.has_ended or not (is_open or self._player in match.players)

    def _start(self, work: Coroutine[Any, Any, None]) -> None:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._on_done)

    def _on_done(self, task: asyncio.Task[None]) -> None:
        self._tasks.discard(task)
        failure = None if task.cancelled() else task.exception()
        if failure and not isinstance(failure, DamagedMatch):  # the player's other matches go on
            self._failure = failure
            self._news.set()


def _news_for(player: PlayerId, before: Match | None, match: Match) -> Iterator[NewsKind]:
    """What is new to the player in `match`, given the state that they were last told of."""
    if player in match.removed:
        if before is None or player not in before.removed:
            yield NewsKind.REMOVED
    elif player not in match.players:
        if before is None and match.rematch_of and match.status is MatchStatus.OPEN:
            yield NewsKind.REMATCH_OFFERED
    else:
        if match.started_at and not (before and before.started_at):
            yield NewsKind.MATCH_STARTED
        if match.on_turn and match.on_turn.player == player:
            yield NewsKind.YOUR_TURN
        if match.has_ended:
            yield NewsKind.MATCH_ENDED
