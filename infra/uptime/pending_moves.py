"""Knowing up to when this process has settled every move that reached it, and when it stalls."""

import asyncio
import time
from datetime import datetime
from itertools import count
from typing import Final, Self

from infra.database.database import ANSWER_SECONDS
from infra.event_log.group_commit import GroupCommit
from infra.store import Store

ON_THE_WAY_SECONDS: Final = 0.3  # from the socket to `arrival`
STALL_SECONDS: Final = 2.0
LOOK_SECONDS: Final = 0.05


class Arrival:
    """A request that may be a move, from when it reaches the server until it is settled."""

    __slots__ = ("_number", "_unsettled")

    def __init__(self, number: int, unsettled: dict[int, None]) -> None:
        self._number, self._unsettled = number, unsettled
        unsettled[number] = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.settle()

    def settle(self) -> None:
        """Notes that it has been stored or refused, or is no move."""
        self._unsettled.pop(self._number, None)


class PendingMoves:
    """Tracks the moves in progress. No deadline after `settled_until` times a player out."""

    def __init__(self, store: Store, writer: GroupCommit) -> None:
        self.settled_until = store.database.clock.now()
        self.draining_since: datetime | None = None
        self._store = store
        self._writer = writer
        self._numbers = count()
        self._unsettled: dict[int, None] = {}  # oldest first
        self._has_stalled = False

    def arrival(self) -> Arrival:
        return Arrival(next(self._numbers), self._unsettled)

    def begin_draining(self) -> None:
        self.draining_since = self._store.database.clock.now()

    def take_stall(self) -> bool:
        """Whether moves were held up, by no fault of their senders, since the last call."""
        self._look_for_a_stall()
        has_stalled, self._has_stalled = self._has_stalled, False
        return has_stalled

    async def settle(self) -> None:
        """Waits for the moves that have reached this process by now, and then says so."""
        now = self._store.database.clock.now()
        await asyncio.sleep(ON_THE_WAY_SECONDS)
        await self._wait_for_those_before(next(self._numbers))
        if self.draining_since is None:
            self.settled_until = now

    async def _wait_for_those_before(self, number: int) -> None:
        give_up_at = time.monotonic() + ANSWER_SECONDS
        while next(iter(self._unsettled), number) < number and time.monotonic() < give_up_at:
            self._look_for_a_stall()
            await asyncio.sleep(LOOK_SECONDS)

    def _look_for_a_stall(self) -> None:
        database, log = self._store
        busy = max(self._writer.busy_seconds, database.move_lane.busy_seconds)
        self._has_stalled |= log.is_failing or busy > STALL_SECONDS
