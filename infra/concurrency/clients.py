"""Which client the running task works for, and how much of the server that client has used."""

import asyncio
from collections.abc import Coroutine
from contextvars import ContextVar, copy_context
from time import monotonic
from typing import Any, Final, TypeVar

from infra.concurrency.time_slices import Stopwatch, TimeSlice

T = TypeVar("T")

MINUTE: Final = 60


class Client:
    """One address. Its moves and its reads each have a slice of the event loop."""

    __slots__ = ("_paid_at", "_seconds_per_minute", "address", "moves", "reads")

    def __init__(self, stopwatch: Stopwatch, seconds_per_minute: float, address: str) -> None:
        self.address = address
        self.moves = TimeSlice(stopwatch, address, self.charge)
        self.reads = TimeSlice(stopwatch, address, self.charge)
        self._seconds_per_minute = seconds_per_minute
        self._paid_at = 0.0

    def charge(self, seconds: float) -> None:
        """Counts work against the rate: on the event loop, in a thread or in a worker process."""
        part = min(seconds / self._seconds_per_minute, 1)
        self._paid_at = max(self._paid_at, monotonic()) + part * MINUTE

    @property
    def wait(self) -> float:
        """The seconds until it is within its rate of work again."""
        return max(self._paid_at - MINUTE - monotonic(), 0)


# None in background jobs, and while clients are not limited.
CLIENT: Final[ContextVar[Client | None]] = ContextVar("client", default=None)
# A request counts as a move until it turns out to be a read.
IS_MOVE: Final = ContextVar("is_move", default=False)
# False in a task that holds a lock or does shared work, since other clients wait for that.
TAKES_TURNS: Final = ContextVar("takes_turns", default=True)


def current_client() -> str | None:
    """The address under which the running task queues, or None if it need not queue."""
    client = CLIENT.get()
    return client.address if client and TAKES_TURNS.get() else None


def current_slice() -> TimeSlice | None:
    """The slice of the event loop that the running task has to keep within."""
    if client := CLIENT.get():
        return client.moves if IS_MOVE.get() else client.reads
    return None


async def take_turn() -> None:
    """Waits while the running task's client has used up its slice of the event loop."""
    if time_slice := current_slice():
        await time_slice.turn()


async def keep_to_the_rate() -> None:
    """Waits while the running task's client is over its rate of work."""
    if (client := CLIENT.get()) and (wait := client.wait):
        await asyncio.sleep(wait)


class OutOfTurn:
    """A block that queues behind nobody, since it holds a lock that other clients need."""

    __slots__ = ("_earlier",)

    def __enter__(self) -> None:
        self._earlier = TAKES_TURNS.set(False)

    def __exit__(self, *_: object) -> None:
        TAKES_TURNS.reset(self._earlier)


def start_shared(work: Coroutine[Any, Any, T], payer: Client | None = None) -> asyncio.Task[T]:
    """Starts a task that other clients may wait for, outside the present client's queues."""
    context = copy_context()
    context.run(CLIENT.set, payer)
    context.run(IS_MOVE.set, False)
    context.run(TAKES_TURNS.set, False)
    task = asyncio.create_task(work, context=context)
    task.add_done_callback(lambda _: task.cancelled() or task.exception())  # if all gave up
    return task
