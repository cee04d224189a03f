"""Timing players out, restarting clocks after an outage, and closing idle lobbies.

A match's deadline only ever moves later. So the keeper follows no turns: it looks at a match when
the last deadline that it saw has passed, and mostly finds a later one.

Each match falls to one worker. Should two keep it, each command names its version, so one wins.
"""

import asyncio
import logging
import time
from collections.abc import Awaitable
from datetime import datetime, timedelta
from typing import Final, TypeAlias

from api.services import Services
from api.usecases import clocks
from api.usecases.permissions import SERVER, UseCase
from domain.match.idleness import closing_time
from domain.match.ids import MatchId
from domain.match.state import Match
from domain.match.uptime import Interval, Uptime
from domain.reasons import RefusalCode
from infra.errors import DamagedMatch, StorageUnavailable
from infra.matches.command_path import CommandResult
from infra.uptime.outages import ServiceTime, read_service_time
from projections.active_matches import ActiveMatches

TICK_SECONDS: Final = 0.5
BATCH: Final = 20  # each may have to be replayed, on the event loop
AFTER_FAILURE: Final = timedelta(minutes=1)

logger = logging.getLogger(__name__)


_Action: TypeAlias = UseCase[[Match], Awaitable[CommandResult]]


class ClockKeeper:
    """Tracks when each of this worker's matches is next due, and acts on its clock or lobby."""

    def __init__(self, services: Services) -> None:
        self._services = services
        self._active = services.views.projector[ActiveMatches]
        self._lobby_idle_time = services.play.lobby_idle_time
        self._position = 0
        self._last_outage: list[Interval] = []
        self._workers: frozenset[str] = frozenset()
        self._due: dict[MatchId, datetime] = {}

    async def forget(self) -> None:
        """Makes the next tick look for all matches anew."""
        self._due, self._position = {}, 0

    async def tick(self) -> None:
        service = await read_service_time(self._services.store.database)
        await self._schedule_new_matches(service.uptime)
        # Nobody runs out of time before the service is known to have been up until then.
        now = min(service.uptime.known_until, self._services.now())
        due = [match_id for match_id, at in self._due.items() if at <= now]
        # The backlog after a restart waits for the deadlines that have just passed.
        due.sort(key=self._due.__getitem__, reverse=True)
        stop_at = time.monotonic() + TICK_SECONDS
        for first in range(0, len(due), BATCH):
            if time.monotonic() > stop_at:
                break
            batch = due[first : first + BATCH]
            live = await self._active.still_active(batch)
            for match_id in set(batch).difference(live):
                del self._due[match_id]
            await asyncio.gather(*(self._look_at(match_id, service, now) for match_id in live))

    async def _schedule_new_matches(self, uptime: Uptime) -> None:
        roster = self._services.cluster.roster
        workers, is_after_outage = roster.workers, uptime.outages[-1:] != self._last_outage
        if is_after_outage:  # then every match that began before its end is due
            self._due, self._position = {}, 0
        # By identity, since a worker may have gone and come back between two ticks.
        after = self._position if workers is self._workers else 0
        if after == 0:
            self._due = {id: at for id, at in self._due.items() if roster.is_mine(id)}
        for match in await self._active.opened_or_started(after):
            is_known = match.position <= self._position and match.match_id in self._due
            self._position = max(self._position, match.position)
            if is_known or not roster.is_mine(match.match_id):
                continue
            if match.turn_time and uptime.outages and match.since < uptime.outages[-1].end:
                self._due[match.match_id] = match.since
            else:
                waits = match.turn_time or self._lobby_idle_time
                self._due[match.match_id] = match.closes_at or match.since + waits
        self._workers, self._last_outage = workers, uptime.outages[-1:]

    async def _look_at(self, match_id: MatchId, service: ServiceTime, now: datetime) -> None:
        """Does whatever is due in the match, and notes when to look at it again."""
        try:
            match = await self._services.play.matches.current(match_id)
            while match and (action := self._action_for(match, service, now)):
                match, _, refusal = await action(self._services, SERVER, match)
                if refusal and refusal.code is not RefusalCode.STALE_VERSION:
                    raise refusal
        except StorageUnavailable as error:
            logger.warning("the clock of match %s has to wait: %s", match_id, error)
        except DamagedMatch:
            self._due[match_id] = now + AFTER_FAILURE
        except Exception:
            logger.exception("cannot keep the clock of match %s", match_id)
            self._due[match_id] = now + AFTER_FAILURE
        else:
            if match is None or match.has_ended:
                del self._due[match_id]
            else:
                self._due[match_id] = self._expiry(match)

    def _action_for(self, match: Match, service: ServiceTime, now: datetime) -> _Action | None:
        if match.has_ended:
            return None
        if match.deadline:
            began = match.deadline - timedelta(seconds=match.options.turn_seconds)
            # Only a clock that began in the past, lest skew between replicas restart one for ever.
            if began < now and service.uptime.owes_fresh_clock(Interval(began, match.deadline)):
                return clocks.restart_clock
        # A move that reached any server in time is settled first.
        if self._expiry(match) > (min(now, service.settled_until) if match.deadline else now):
            return None
        return clocks.time_out if match.deadline else clocks.expire_lobby

    def _expiry(self, match: Match) -> datetime:
        return match.deadline or closing_time(match, self._lobby_idle_time)
