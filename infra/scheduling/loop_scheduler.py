"""Whose code runs next on the event loop.

A round is one turn of the loop. Clients' tasks get a few milliseconds of it, so that sockets are
read and moves begin soon. The rest wait, and those with the least debt go first. A move that has
waited runs when it is called, unless its client is overdrawn.
"""

import asyncio
from collections import deque
from contextlib import AbstractContextManager
from functools import lru_cache, partial
from heapq import heappop, heappush
from itertools import count, islice
from time import perf_counter
from typing import Final

from infra.scheduling.bills import BILL, LOOK_AGAIN_SECONDS, Bill, RightOfWay, Share
from infra.scheduling.slices import Runner

READ_ROUND_SECONDS: Final = 0.002  # no read begins a step later in a round
MOVE_ROUND_SECONDS: Final = 0.006
STEPS_A_ROUND: Final = 24
LONGEST_STEP_SECONDS: Final = 0.05  # more than that was the machine's doing, and is not charged
SHARES_COMPARED: Final = 100
SHARES_KEPT: Final = 20_000


class LoopScheduler:
    """Measures what each client's tasks use of the loop, and hands out turns."""

    def __init__(self, *, is_limiting: bool) -> None:
        self.idle_runners: list[Runner] = []
        self.tickets = count(1)
        self._right_of_way = RightOfWay()
        self._is_limiting = is_limiting
        self._loop = asyncio.get_running_loop()
        self._share = lru_cache(SHARES_KEPT)(partial(Share, self._right_of_way))
        self._queued: dict[Share, None] = {}  # those that have waited longest first
        self._spent = 0.0  # in this round
        self._measured_at = 0.0
        self._is_round_due = False
        self._timer: asyncio.TimerHandle | None = None

    def share_of(self, address: str, *, is_for_moves: bool) -> Share:
        return self._share(address if self._is_limiting else None, is_for_moves=is_for_moves)

    def billing(self, bill: Bill) -> AbstractContextManager[None]:
        """Charges the block's work to this bill. The running task must be paced."""
        return _Billing(self, bill)

    async def turn(self, share: Share) -> None:
        """Ends the step if the share has to wait, for a task that has just changed its bill."""
        if not self.may_run(share, was_called=False):
            await asyncio.sleep(0)

    def may_run(self, share: Share, *, was_called: bool) -> bool:
        """Whether a task may take a step now. One that `was_called` has waited its turn."""
        if was_called and share.is_for_moves and not share.is_overdrawn:
            return True  # sent back, it would wait for all the others again
        if self._spent >= (MOVE_ROUND_SECONDS if share.is_for_moves else READ_ROUND_SECONDS):
            return False
        if was_called:
            return not share.must_give_way
        return not (share.waiting or share.is_overdrawn)

    def queue(self, bill: Bill, ticket: int) -> asyncio.Future[None]:
        """A future that is done when it is the task's turn. Lower tickets go first."""
        turn = self._loop.create_future()
        heappush(bill.share.waiting.setdefault(bill.token, []), (ticket, turn))
        self._queued[bill.share] = None
        self._ask_for_a_round()
        return turn

    def begin_step(self) -> None:
        self._measured_at = perf_counter()

    def measure(self) -> None:
        """Charges the running task's bill for the step so far."""
        now = perf_counter()
        seconds, self._measured_at = min(now - self._measured_at, LONGEST_STEP_SECONDS), now
        self._spent += seconds
        self._ask_for_a_round()
        if bill := BILL.get():
            bill.add(seconds)

    def _ask_for_a_round(self) -> None:
        if not self._is_round_due:
            self._is_round_due = True
            self._loop.call_soon(self._next_round)

    def _next_round(self) -> None:
        self._is_round_due, self._spent = False, 0.0
        if not self._queued:
            return
        due = (share for share in self._queued if not share.must_give_way)
        if shares := list(islice(due, SHARES_COMPARED)):
            self._call(sorted(shares, key=lambda share: share.debt.cleared_at))
            self._ask_for_a_round()
        elif self._timer is None:
            self._timer = self._loop.call_later(LOOK_AGAIN_SECONDS, self._look_again)

    def _look_again(self) -> None:
        self._timer = None
        self._ask_for_a_round()

    def _call(self, shares: list[Share]) -> None:
        """Calls up one task of each share, and of each token within it, in rotation."""
        rotation, called = deque(shares), 0
        while rotation and called < STEPS_A_ROUND:
            share = rotation.popleft()
            token = next(iter(share.waiting))
            turns = share.waiting.pop(token)
            if not (turn := heappop(turns)[1]).cancelled():
                turn.set_result(None)
                called += 1
            if turns:
                share.waiting[token] = turns
            del self._queued[share]
            if share.waiting:
                self._queued[share] = None
                rotation.append(share)


class _Billing:
    """The context manager behind `billing`. A generator would take ten times the memory."""

    __slots__ = ("_bill", "_earlier", "_scheduler")

    def __init__(self, scheduler: LoopScheduler, bill: Bill) -> None:
        self._scheduler, self._bill = scheduler, bill

    def __enter__(self) -> None:
        earlier = BILL.get()
        if earlier is None or earlier.share is not self._bill.share:
            self._scheduler.measure()
        self._earlier = BILL.set(self._bill)

    def __exit__(self, *_: object) -> None:
        self._scheduler.measure()
        BILL.reset(self._earlier)
