"""Bounding how much of the event loop a client gets: in one iteration, and beside others.

Nothing is interrupted. Code that could run for long asks for a `turn` between its parts.
"""

import asyncio
from collections.abc import Callable
from time import perf_counter
from typing import Final

SLICE_SECONDS: Final = 0.001  # of one iteration
TURNS_PER_SLICE: Final = 10  # a turn may start a task, whose time shows only afterwards
LONGEST_STEP_SECONDS: Final = 0.05  # more than that was the machine's doing, and is not charged
FAIR_SHARE: Final = 0.15  # of the time, while others need the server
CREDIT_SECONDS: Final = 0.3  # for how long a share can be saved up, or owed
NEED_SECONDS: Final = 0.03  # after its last turn, for which a client counts as needing the server
POLL_SECONDS: Final = 0.002


class Stopwatch:
    """Charges the event loop's time to the slice that asked last, until the iteration ends.

    It also knows when clients that are within their share last asked.
    """

    def __init__(self) -> None:
        self.iteration = 0
        self._is_ending = False
        self._running: TimeSlice | None = None
        self._since = 0.0
        self._last: object = None
        self._last_until = self._other_until = 0.0

    def switch_to(self, time_slice: "TimeSlice | None") -> float:
        """Returns the time."""
        now = perf_counter()
        if self._running:
            self._running.add(min(now - self._since, LONGEST_STEP_SECONDS), on_the_loop=True)
        self._running, self._since = time_slice, now
        if not self._is_ending:
            self._is_ending = True
            asyncio.get_running_loop().call_soon(self._end_iteration)
        return now

    def note_need(self, client: object, now: float) -> None:
        if client != self._last:
            self._last, self._other_until = client, self._last_until
        self._last_until = now + NEED_SECONDS

    def is_needed_by_another(self, client: object, now: float) -> bool:
        return now < (self._other_until if client == self._last else self._last_until)

    def _end_iteration(self) -> None:
        self.switch_to(None)
        self.iteration += 1
        self._is_ending = False


class TimeSlice:
    """One client's time in each iteration. What it takes beyond that comes off the next ones."""

    __slots__ = ("_charge", "_client", "_iteration", "_line", "_owes_until", "_stopwatch", "_used")

    def __init__(self, stopwatch: Stopwatch, client: str, charge: Callable[[float], None]) -> None:
        self._stopwatch = stopwatch
        self._client = client
        self._charge = charge
        self._iteration = 0
        self._used = 0.0
        self._owes_until = 0.0
        self._line = asyncio.Semaphore(TURNS_PER_SLICE)  # so that only a few tasks poll

    @property
    def may_have_to_wait(self) -> bool:
        return self._line.locked() or self._owes_until > perf_counter()

    def add(self, seconds: float, *, on_the_loop: bool = False) -> None:
        """Counts work that held the GIL."""
        now = perf_counter()
        until = max(self._owes_until, now - CREDIT_SECONDS) + seconds / FAIR_SHARE
        self._owes_until = min(until, now + CREDIT_SECONDS)
        self._used += seconds * on_the_loop
        self._charge(seconds)

    def begin(self) -> None:
        """Charges the loop's time to this slice from now on."""
        self._stopwatch.switch_to(self)

    def is_used_up(self) -> bool:
        """Whether the client has to wait. It also does what `begin` does."""
        stopwatch = self._stopwatch
        now = stopwatch.switch_to(self)
        if passed := stopwatch.iteration - self._iteration:
            self._iteration = stopwatch.iteration
            self._used = max(self._used - passed * SLICE_SECONDS, 0)
        return self._must_give_way(now) or self._used >= SLICE_SECONDS

    async def turn(self) -> None:
        """Waits in line until there is time left."""
        if self.is_used_up() or self._line.locked():
            self._stopwatch.switch_to(None)
            async with self._line:
                while self.is_used_up():
                    self._stopwatch.switch_to(None)
                    await asyncio.sleep(0 if self._used >= SLICE_SECONDS else POLL_SECONDS)
        self._used += SLICE_SECONDS / TURNS_PER_SLICE

    async def wait_for_share(self) -> None:
        """Waits while the client is over its share and another needs the server."""
        while self._must_give_way(perf_counter()):  # noqa: ASYNC110, as time has to pass
            await asyncio.sleep(POLL_SECONDS)

    def _must_give_way(self, now: float) -> bool:
        if self._owes_until > now:
            return self._stopwatch.is_needed_by_another(self._client, now)
        self._stopwatch.note_need(self._client, now)
        return False
