"""Running a client's coroutines step by step, as the `LoopScheduler` allows."""

import asyncio
from collections.abc import Awaitable, Coroutine, Generator
from contextvars import Context, copy_context
from functools import partial
from typing import Any, TypeVar

from infra.scheduling.bills import BILL, Bill
from infra.scheduling.loop_scheduler import LoopScheduler
from infra.scheduling.slices import PAUSED, Runner, is_sliced

T = TypeVar("T")


def pace(scheduler: LoopScheduler, work: Coroutine[Any, Any, T]) -> Awaitable[T]:
    """The work, paced under whichever `BILL` is set at each of its steps."""
    return work if is_sliced() else _Paced(scheduler, work)


def pace_subtasks(scheduler: LoopScheduler) -> None:
    """Makes the running loop pace every task that is started under a `BILL`."""
    asyncio.get_running_loop().set_task_factory(partial(_create_task, scheduler))


def _create_task(
    scheduler: LoopScheduler,
    loop: asyncio.AbstractEventLoop,
    work: Any,
    context: Context | None = None,
    **options: Any,
) -> asyncio.Task[Any]:
    context = copy_context() if context is None else context
    if bill := context.get(BILL):
        work = _Paced(scheduler, work)
        if bill.for_subtasks:
            context.run(BILL.set, bill.for_subtasks)
    return asyncio.Task(work, loop=loop, context=context, **options)


class _Paced(Coroutine[Any, Any, T], Generator[Any, Any, T]):
    """Wraps a task's coroutine, and delays each step until the scheduler allows it."""

    __slots__ = ("_error", "_is_new", "_paused", "_scheduler", "_ticket", "_work")

    def __init__(self, scheduler: LoopScheduler, work: Coroutine[Any, Any, T]) -> None:
        self._scheduler = scheduler
        self._work = work
        self._paused: tuple[Runner, Bill] | None = None  # a step that met a pause point
        self._error: BaseException | None = None  # to be raised in the next step
        self._is_new = True
        self._ticket = 0  # kept until the step has ended, so that tasks stay in their order

    def __await__(self) -> Generator[Any, Any, T]:
        return self

    def __getattr__(self, name: str) -> Any:
        return getattr(self._work, name)  # anyio and debuggers look at a coroutine's state

    def send(self, value: Any = None) -> Any:
        bill = BILL.get()
        if bill is None or (bill.for_subtasks and self._paused is None):
            return self._step()
        if bill.pause is not None and self._paused is None:
            return self._wait_for_step(bill.pause)
        if not self._scheduler.may_run(bill.share, was_called=self._ticket > 0):
            return self._wait_for_turn(bill)
        return self._step()

    __next__ = send

    def throw(self, error: Any, value: Any = None, traceback: Any = None) -> Any:
        self._error, self._ticket = value or error, 0
        return self._step() if self._is_new else self.send(None)

    def close(self) -> None:
        if self._paused:
            (runner, bill), self._paused = self._paused, None
            runner.resume(GeneratorExit())
            _end_pause(bill)
        self._work.close()

    def _wait_for_turn(self, bill: Bill) -> Any:
        self._ticket = self._ticket or next(self._scheduler.tickets)
        return next(self._scheduler.queue(bill, self._ticket).__await__())

    def _wait_for_step(self, pause: list[asyncio.Future[None]]) -> Any:
        """Waits while another task of the operation is paused, so that their loads stay batched."""
        self._ticket = self._ticket or next(self._scheduler.tickets)
        pause.append(ended := asyncio.get_running_loop().create_future())
        return next(ended.__await__())

    def _step(self) -> Any:
        scheduler, error, paused = self._scheduler, self._error, self._paused
        self._error = self._paused = None
        self._is_new = False
        scheduler.begin_step()
        if paused:
            runner = paused[0]
            result, error = runner.resume(error)
        else:
            runner = scheduler.idle_runners.pop() if scheduler.idle_runners else Runner()
            result, error = runner.begin(self._work.throw if error else self._work.send, error)
        scheduler.measure()
        bill = BILL.get()
        if paused and not (result is PAUSED and paused[1] is bill):
            _end_pause(paused[1])
        if result is PAUSED:
            assert bill is not None
            self._paused, bill.pause = (runner, bill), bill.pause or []
            return self._wait_for_turn(bill)
        self._ticket = 0
        if not scheduler.idle_runners:
            scheduler.idle_runners.append(runner)
        if error:
            try:
                raise error
            finally:
                del error  # or its traceback and this frame would keep each other alive
        return result


def _end_pause(bill: Bill) -> None:
    waiting, bill.pause = bill.pause or [], None
    for ended in waiting:
        if not ended.done():
            ended.set_result(None)
