"""How much each address can have in progress at once, and shedding reads beyond that.

The unit is that of prices. A read holds its cost while it runs, and then the size of its answer
until the connection has taken that. So what is held stands for memory.
"""

import asyncio
from collections import Counter
from typing import Final

from api.limits.limits import Limits
from domain.reasons import Reason
from domain.refusals import Refused
from infra.errors import Overloaded
from infra.telemetry import metrics

ROOM: Final = 250_000  # of one address for costly reads, and as much again for cheap ones
COSTLY: Final = 25_000
LEAST: Final = 2_500  # what any read holds while it runs
BYTES_PER_UNIT: Final = 32
MOST_WAITING: Final = 1000  # in one line
SERVER_ROOM: Final = 16 * ROOM  # costly reads are shed at half of it


class _Line:
    """The cost that one address has in progress in one class of reads, and its waiting reads."""

    __slots__ = ("held", "waiting")

    def __init__(self) -> None:
        self.held = 0
        self.waiting: dict[asyncio.Future[None], Place] = {}


class ReadQueue:
    """Lets each address's reads in by order of arrival, and counts its subscriptions."""

    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self._lines: dict[tuple[str, bool], _Line] = {}
        self._held = 0
        self._subscriptions: Counter[str] = Counter()

    def place(self, address: str, cost: float) -> "Place":
        return Place(self, (address, cost > COSTLY), max(int(cost), LEAST))

    def check_room(self, place: "Place") -> None:
        """Raises `Refused` if the place's line is full, and `Overloaded` if the server is."""
        _, is_costly = place.line
        if (line := self._lines.get(place.line)) and len(line.waiting) >= MOST_WAITING:
            metrics.READS_SHED.labels("address").inc()
            raise Refused(Reason.TOO_MANY_READS, retry_after=1, most=MOST_WAITING)
        # An address with nothing in progress can always make one cheap read.
        if (line or is_costly) and self._held >= SERVER_ROOM / (2 if is_costly else 1):
            metrics.READS_SHED.labels("server").inc()
            raise Overloaded

    def add_subscription(self, address: str) -> None:
        """Counts one, until `remove_subscription`. Raises `Refused` past the address's limit."""
        most = self._limits.max_subscriptions_per_address
        if self._limits.rate_limit and self._subscriptions[address] >= most:
            raise Refused(Reason.TOO_MANY_SUBSCRIPTIONS, retry_after=5, most=most)
        self._subscriptions[address] += 1

    def remove_subscription(self, address: str) -> None:
        self._subscriptions[address] -= 1
        if not self._subscriptions[address]:
            del self._subscriptions[address]

    async def enter(self, place: "Place") -> None:
        if not self._limits.rate_limit:
            return
        line = self._lines.get(place.line)
        if line is None or not (line.waiting or line.held + place.cost > ROOM):
            self.hold(place, place.cost)
            return
        turn = asyncio.get_running_loop().create_future()
        line.waiting[turn] = place
        try:
            await turn
        finally:
            if line.waiting.pop(turn, None):
                self.hold(place, 0)

    def hold(self, place: "Place", units: int) -> None:
        """Sets a place's cost in progress, and admits the waiting reads that then fit."""
        line = self._lines[place.line] = self._lines.get(place.line) or _Line()
        self._set(line, place, units)
        while line.waiting:
            turn, first = next(iter(line.waiting.items()))
            if line.held and line.held + first.cost > ROOM:
                break
            del line.waiting[turn]
            if not turn.cancelled():
                self._set(line, first, first.cost)
                turn.set_result(None)
        if not line.held:
            del self._lines[place.line]

    def _set(self, line: _Line, place: "Place", units: int) -> None:
        line.held += units - place.held
        self._held += units - place.held
        place.held = units


class Place:
    """One operation's place in the queue. A subscription enters anew for each answer."""

    __slots__ = ("_queue", "cost", "held", "line")

    def __init__(self, queue: ReadQueue, line: tuple[str, bool], cost: int) -> None:
        self._queue = queue
        self.line = line
        self.cost = cost
        self.held = 0

    async def enter(self) -> None:
        """Waits for room to run in. `leave` must follow, even after a cancellation."""
        await self._queue.enter(self)

    def hold_answer(self, size: int) -> None:
        if self.held:
            self._queue.hold(self, size // BYTES_PER_UNIT + 1)

    def leave(self) -> None:
        if self.held:
            self._queue.hold(self, 0)
