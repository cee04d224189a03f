"""The scheduler, on a clock that moves only when it is read, or a task says that it works."""

import asyncio
import weakref
from contextvars import ContextVar

import pytest

from infra.scheduling import bills, loop_scheduler, slices
from infra.scheduling.bills import BILL, Bill, start_shared
from infra.scheduling.loop_scheduler import LoopScheduler
from infra.scheduling.pacing import pace_subtasks
from infra.scheduling.slices import pause_point
from infra.scheduling.turns import Turns


@pytest.fixture
def work(monkeypatch):
    """`work(seconds)` lets that much time pass."""
    now = 1000.0

    def after(seconds=1e-5):
        nonlocal now
        return (now := now + seconds)

    for module in (bills, loop_scheduler, slices):
        monkeypatch.setattr(module, "perf_counter", after)
    return after


class Clients:
    def __init__(self):
        self.scheduler = LoopScheduler(is_limiting=True)
        pace_subtasks(self.scheduler)

    def bill(self, address, token=None, *, is_for_moves=False):
        return Bill(self.scheduler.share_of(address, is_for_moves=is_for_moves), token)

    def start(self, bill, coroutine):
        earlier = BILL.set(bill)
        task = asyncio.create_task(coroutine)
        BILL.reset(earlier)
        return task


def test_code_that_never_awaits_is_paused_at_pause_points_and_charged(work):
    steps, name = [], ContextVar("name")

    async def long():
        name.set("long")
        for _ in range(100):
            work(0.002)
            pause_point()
            steps.append(name.get())
        return "done"

    async def short():
        name.set("short")
        steps.append(name.get())

    async def scenario():
        clients = Clients()
        slow = clients.start(bill := clients.bill("greedy"), long())
        await clients.start(clients.bill("modest"), short())
        return await slow, bill.seconds, bill.share.is_overdrawn

    assert asyncio.run(scenario()) == ("done", pytest.approx(0.2, rel=0.1), True)
    assert steps.index("short") < 3 and steps.count("long") == 100


def test_a_cancellation_arrives_at_the_pause_point(work):
    seen = []

    async def endless():
        try:
            while True:
                work(0.002)
                pause_point()
        except asyncio.CancelledError:
            await asyncio.sleep(0)
            seen.append("cleaned up")
            raise

    async def scenario():
        clients = Clients()
        task, unborn = (clients.start(clients.bill("one"), endless()) for _ in range(2))
        unborn.cancel()
        await asyncio.sleep(0.01)
        task.cancel()
        await asyncio.wait([task, unborn])
        return task.cancelled(), unborn.cancelled()

    assert asyncio.run(scenario()) == (True, True)
    assert seen == ["cleaned up"]


@pytest.mark.parametrize("modest", [("modest", None), ("greedy", "a neighbour's token")])
def test_a_thousand_subtasks_hold_nobody_else_up(work, modest):
    order = []

    async def step(name):
        work(0.001)
        order.append(name)

    async def fan_out():
        await asyncio.gather(*(step("greedy") for _ in range(1000)))

    async def scenario():
        clients = Clients()
        greedy = clients.start(clients.bill("greedy"), fan_out())
        while len(order) < 100:  # noqa: ASYNC110
            await asyncio.sleep(0)
        asked_at = len(order)
        await asyncio.gather(greedy, clients.start(clients.bill(*modest), step("modest")))
        return order.index("modest") - asked_at

    assert asyncio.run(scenario()) < 60


def test_a_crowd_of_moves_is_served_in_the_order_of_arrival(work):
    order = []

    async def move(number):
        work(0.0009)
        order.append(number)

    async def scenario():
        clients = Clients()
        crowd = [clients.bill(f"address {n}", is_for_moves=True) for n in range(200)]
        await asyncio.gather(*(clients.start(bill, move(n)) for n, bill in enumerate(crowd)))

    asyncio.run(scenario())
    assert order == list(range(200))


def test_commands_and_shared_work_do_not_wait_in_their_clients_queue(work):
    order = []

    async def step(name):
        await asyncio.sleep(0)
        work(0.001)
        order.append(name)

    async def command(clients):
        bill = clients.bill("greedy", is_for_moves=True)
        bill.for_subtasks = clients.bill("greedy")
        with clients.scheduler.billing(bill):
            await step("command")
            await start_shared(step("shared"))
            await asyncio.create_task(step("payload"))

    async def scenario():
        clients = Clients()
        reads = [clients.start(clients.bill("greedy"), step("read")) for _ in range(300)]
        await asyncio.gather(
            clients.start(clients.bill("greedy", is_for_moves=True), command(clients)), *reads
        )

    asyncio.run(scenario())
    assert order.index("command") < order.index("shared") < 50 < 250 < order.index("payload")


def test_an_overdrawn_client_keeps_to_its_share_only_while_another_is_being_served(work):
    async def scenario():
        clients, started = Clients(), []
        greedy, turns = clients.bill("greedy"), Turns(1)

        def job():
            started.append("job")
            return start_shared(asyncio.sleep(0))

        async def step():
            started.append("step")

        greedy.add(1)
        BILL.set(greedy)
        await turns.run("greedy", job)
        BILL.set(None)
        await clients.start(greedy, step())
        greedy.add(1)
        clients.bill("modest").add(0.001)
        waiting = [clients.start(greedy, step())]
        BILL.set(greedy)
        waiting += [asyncio.Task(turns.run("greedy", job))]  # not paced, so only `Turns` waits
        BILL.set(None)
        await asyncio.sleep(0.02)
        assert started == ["job", "step"]
        work(bills.RIGHT_OF_WAY_SECONDS)
        await asyncio.gather(*waiting)
        assert len(started) == 4

    asyncio.run(scenario())


def test_a_paused_step_is_whole_to_its_own_operation(work):
    order = []

    async def long():
        for _ in range(5):
            work(0.0011)
            pause_point()
        order.append("long")

    async def short(name):
        order.append(name)

    async def scenario():
        clients = Clients()
        bill = clients.bill("one")
        await asyncio.gather(
            clients.start(bill, long()),
            clients.start(bill, short("its own")),
            clients.start(clients.bill("one"), short("another")),
        )

    asyncio.run(scenario())
    assert order == ["another", "long", "its own"]


def test_an_idle_runner_holds_nothing_and_is_freed():
    runner = slices.Runner()
    result = weakref.ref(runner.begin(set, [1])[0])
    assert result() is None
    runner = weakref.ref(runner)
    assert runner() is None
