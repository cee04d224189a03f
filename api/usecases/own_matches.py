"""Listing and following the caller's own matches."""

import asyncio
from collections.abc import AsyncGenerator, Coroutine
from contextlib import aclosing
from typing import Any, NamedTuple

from api.services import Services
from api.usecases.permissions import Caller, Role, requires
from domain.match.ids import MatchId
from domain.match.state import Match, MatchStatus
from infra.cluster.presence import ANY_MATCH, PlayerAtMatch
from infra.errors import DamagedMatch
from projections.active_matches import ActiveMatches
from projections.listed_match import ListedMatch


class Change(NamedTuple):
    """A match as it now stands, and as the follower last saw it, if at all."""

    before: Match | None
    match: Match


@requires(Role.READER)
async def list_active_matches(
    services: Services, caller: Caller, limit: int, before: int | None
) -> list[ListedMatch]:
    """The open and running matches that the caller has not left, the last joined first."""
    active = await services.views.projector.up_to_date(ActiveMatches)
    return await active.page_of(caller.id, limit, before)


@requires(Role.READER)
async def list_invitations(
    services: Services, caller: Caller, limit: int, before: int | None, *, sent: bool
) -> list[ListedMatch]:
    """The tables and rematches that wait for the caller, or else those that the caller offered."""
    active = await services.views.projector.up_to_date(ActiveMatches)
    return await active.invitations.page_of(caller.id, limit, before, sent=sent)


@requires(Role.READER)
async def follow_own_matches(services: Services, caller: Caller) -> AsyncGenerator[Change, None]:
    """Yields each match that the caller is in or is offered, and again when its outline changes.

    The caller counts as connected to all of them meanwhile.
    """
    with services.cluster.presence.connection(PlayerAtMatch(caller.id, ANY_MATCH)):
        async with aclosing(_Inbox(services, caller).read()) as inbox:
            async for change in inbox:
                yield change


def _outline(match: Match) -> object:
    """What a list of matches shows. No move within a turn changes it."""
    turn = match.position and match.position.turn
    return match.status, match.players, match.removed, match.departures, turn, match.deadline


class _Inbox:
    """The changes not yet sent to one player: only the newest state of each match."""

    def __init__(self, services: Services, caller: Caller) -> None:
        self._services = services
        self._player = caller.id
        self._address = caller.address
        self._told: dict[MatchId, Match | None] = {}
        self._untold: dict[MatchId, Match] = {}
        self._tasks: set[asyncio.Task[None]] = set()
        self._failure: BaseException | None = None
        self._news = asyncio.Event()

    async def read(self) -> AsyncGenerator[Change, None]:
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
                yield Change(before, match)
            raise self._failure
        finally:
            for task in self._tasks:
                task.cancel()

    async def _find_matches(self) -> None:
        async with aclosing(
            self._services.views.player_matches.follow([self._player])
        ) as match_ids:
            async for match_id in match_ids:
                self._follow(match_id)

    def _follow(self, match_id: MatchId) -> None:
        if match_id not in self._told:
            self._told[match_id] = None
            self._start(self._watch(match_id))

    async def _watch(self, match_id: MatchId) -> None:
        self._services.load.reads.add_subscription(self._address)  # it holds as much as one does
        try:
            await self._pass_on(match_id)
        finally:
            self._services.load.reads.remove_subscription(self._address)

    async def _pass_on(self, match_id: MatchId) -> None:
        stream = await self._services.play.matches.open(match_id)
        seen = None
        async for match in stream.watch():
            if (outline := _outline(match)) != seen or match_id in self._untold:
                seen = outline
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
