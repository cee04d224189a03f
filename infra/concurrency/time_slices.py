"""Bounding how much of one iteration of the event loop a client gets.

Nothing is interrupted. Code that could run for long asks for a `turn` between its parts.
"""

import asyncio
from collections.abc import Callable
from time import perf_counter
from typing import Final

SLICE_SECONDS: Final = 0.002
TURNS_PER_SLICE: Final = 20  # a turn may start a task, whose time shows only afterwards
LONGEST_STEP_SECONDS: Final = 0.05  # more than that was the machine's doing, and is not charged
REST_SECONDS: Final = 0.001  # after a slice, in which threads get the GIL


class Stopwatch:
    """Charges the event loop's time to the slice that asked last, until the iteration ends."""

    def __init__(self) -> None:
        self.iteration = 0
        self._running: TimeSlice | None = None
        self._since = 0.0

    def switch_to(self, time_slice: "TimeSlice | None") -> None:
        now = perf_counter()
        if self._running:
            self._running.add(min(now - self._since, LONGEST_STEP_SECONDS))
        else:
            asyncio.get_running_loop().call_soon(self._end_iteration)
        self._running, self._since = time_slice, now

    def _end_iteration(self) -> None:
        self.switch_to(None)
        self.iteration += 1


class TimeSlice:
    """One client's time in each iteration. What it takes beyond that comes off the next ones."""

    __slots__ = ("_charge", "_iteration", "_line", "_stopwatch", "_used")

    def __init__(self, stopwatch: Stopwatch, charge: Callable[[float], None]) -> None:
        self._stopwatch = stopwatch
        self._charge = charge
        self._iteration = 0
        self._used = 0.0
        self._line = asyncio.Semaphore(TURNS_PER_SLICE)  # so that only a few tasks poll

    @property
    def is_crowded(self) -> bool:
        """Whether many of the client's tasks are in line."""
        return self._line.locked()

    def add(self, seconds: float) -> None:
        self._used += seconds
        self._charge(seconds)

    def begin(self) -> None:
        """Charges the loop's time to this slice from now on."""
        self._stopwatch.switch_to(self)

    def is_used_up(self) -> bool:
        """Whether the client has to wait. It also does what `begin` does."""
        stopwatch = self._stopwatch
        stopwatch.switch_to(self)
        if passed := stopwatch.iteration - self._iteration:
            self._iteration = stopwatch.iteration
            self._used = max(self._used - passed * SLICE_SECONDS, 0)
        return self._used >= SLICE_SECONDS

    def try_turn(self) -> bool:
        """Takes a turn if there is time left, and no other task of the client is in line for it."""
        if self.is_used_up() or self.is_crowded:
            return False
        self._used += SLICE_SECONDS / TURNS_PER_SLICE
        return True

    async def turn(self) -> None:
        """Waits in line until there is time left."""
        if not self.try_turn():
            async with self._line:
                while self.is_used_up():  # noqa: ASYNC110, since it is time that has to pass
                    await asyncio.sleep(REST_SECONDS)
                self._used += SLICE_SECONDS / TURNS_PER_SLICE
