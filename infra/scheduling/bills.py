"""Accounting for the CPU time that each client uses."""

import asyncio
from collections.abc import Awaitable, Callable, Coroutine, Iterator
from contextlib import contextmanager
from contextvars import ContextVar, copy_context
from time import perf_counter
from typing import Any, Final, TypeVar

T = TypeVar("T")

FAIR_SHARE: Final = 0.1  # of the time, which a client can use without running up a debt
BURST_SECONDS: Final = 0.05  # of work, on top of that
MEMORY_SECONDS: Final = 3.0  # then any debt is forgiven
RIGHT_OF_WAY_SECONDS: Final = 0.03
REST_CARRIED_SECONDS: Final = 0.02
LOOK_AGAIN_SECONDS: Final = 0.002  # whether a client must still give way


class Debt:
    """A client's use beyond its fair share, kept as the time at which that will have run out."""

    __slots__ = ("cleared_at",)

    def __init__(self) -> None:
        self.cleared_at = 0.0

    def add(self, seconds: float) -> None:
        now = perf_counter()
        later = max(self.cleared_at, now) + seconds / FAIR_SHARE
        self.cleared_at = min(later, now + MEMORY_SECONDS)

    @property
    def is_overdrawn(self) -> bool:
        return self.cleared_at > perf_counter() + BURST_SECONDS / FAIR_SHARE


class RightOfWay:
    """The clients that were recently served within their share, and so get priority."""

    def __init__(self) -> None:
        self._last: object = None
        self._last_until = 0.0
        self._other_until = 0.0  # of the one before it

    def claim(self, claimant: object) -> None:
        if claimant != self._last:
            self._last, self._other_until = claimant, self._last_until
        self._last_until = perf_counter() + RIGHT_OF_WAY_SECONDS

    def is_claimed_against(self, client: str | None) -> bool:
        return perf_counter() < (self._other_until if client == self._last else self._last_until)


class Share:
    """One client's part of the server, in the lane of moves or in that of reads.

    `client` is None while clients are not limited. `waiting` has a heap of tickets for each token,
    so that people behind one address take turns too.
    """

    __slots__ = ("_rests_until", "_right_of_way", "client", "debt", "is_for_moves", "waiting")

    def __init__(self, right_of_way: RightOfWay, client: str | None, *, is_for_moves: bool) -> None:
        self.client = client
        self.is_for_moves = is_for_moves
        self.debt = Debt()
        self.waiting: dict[str | None, list[tuple[int, asyncio.Future[None]]]] = {}
        self._right_of_way = right_of_way
        self._rests_until = 0.0

    @property
    def is_overdrawn(self) -> bool:
        return self.client is not None and self.debt.is_overdrawn

    @property
    def must_give_way(self) -> bool:
        """Whether the client is over its share while others need the server."""
        return (
            self.is_overdrawn
            and self._rests_until > perf_counter()
            and self._right_of_way.is_claimed_against(self.client)
        )

    def add(self, seconds: float, *, is_command: bool) -> None:
        self.debt.add(seconds)
        if not self.is_overdrawn:
            # A command goes before its own address's reads too.
            self._right_of_way.claim(self if is_command else self.client)
            return
        now = perf_counter()
        carried = min(max(self._rests_until - now, 0), REST_CARRIED_SECONDS)
        self._rests_until = now + carried + seconds / FAIR_SHARE


class Bill:
    """The work that one connection or one operation has caused, in seconds."""

    __slots__ = ("for_subtasks", "is_out_of_turn", "pause", "pay", "seconds", "share", "token")

    def __init__(self, share: Share, token: str | None = None) -> None:
        self.share = share
        self.token = token
        self.seconds = 0.0
        self.is_out_of_turn = False
        self.pause: list[asyncio.Future[None]] | None = None  # who waits for a paused step
        self.pay: Callable[[], Awaitable[None]] | None = None  # waits while the client is over
        # A command may hold a lock, so its task never waits for a turn. What it starts is a read.
        self.for_subtasks: Bill | None = None

    def add(self, seconds: float) -> None:
        """Adds work that held the server's GIL."""
        self.seconds += seconds
        self.share.add(seconds, is_command=self.for_subtasks is not None)


# The running task takes turns with other clients' tasks, at this bill's expense.
BILL: Final[ContextVar[Bill | None]] = ContextVar("bill", default=None)
# The running task takes no turns, since many may wait for it. This bill started it, and pays.
SPONSOR: Final[ContextVar[Bill | None]] = ContextVar("sponsor", default=None)


def current_client() -> str | None:
    """The client under which the running task queues, or None if it need not queue."""
    bill = BILL.get()
    return bill.share.client if bill and not bill.is_out_of_turn else None


@contextmanager
def out_of_turn() -> Iterator[None]:
    """Exempts a block from queueing, since it holds a lock that other clients need."""
    bill = BILL.get()
    if bill is None or bill.is_out_of_turn:
        yield
        return
    bill.is_out_of_turn = True
    try:
        yield
    finally:
        bill.is_out_of_turn = False


def current_payer() -> Bill | None:
    return BILL.get() or SPONSOR.get()


def start_shared(work: Coroutine[Any, Any, T], sponsor: Bill | None = None) -> asyncio.Task[T]:
    """Starts a task that other clients may wait for, outside the present client's queues."""
    context = copy_context()
    context.run(BILL.set, None)
    context.run(SPONSOR.set, sponsor)
    task = asyncio.create_task(work, context=context)
    task.add_done_callback(lambda _: task.cancelled() or task.exception())  # if all gave up
    return task
