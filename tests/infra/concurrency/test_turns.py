import asyncio

import pytest

from infra.concurrency.clients import CLIENT, Client
from infra.concurrency.single_flight import SingleFlightCache
from infra.concurrency.time_slices import Stopwatch
from infra.concurrency.turns import Turns


class Jobs:
    """Jobs that end when the test says so."""

    def __init__(self, turns):
        self.turns, self.started, self.running = turns, [], {}

    def ask(self, client, name):
        def start():
            self.started.append(name)
            self.running[name] = asyncio.get_running_loop().create_future()
            return self.running[name]

        return asyncio.create_task(self.turns.run(client, start))

    async def finish(self, name):
        self.running.pop(name).set_result(name)
        await settle()


async def settle():
    for _ in range(10):
        await asyncio.sleep(0)


def as_client(client, work):
    async def run():
        CLIENT.set(Client(Stopwatch(), 45, str(client)))
        return await work

    return asyncio.create_task(run())


def test_a_newcomer_goes_before_a_backlog():
    async def scenario():
        jobs = Jobs(Turns(1))
        greedy = [jobs.ask("greedy", n) for n in range(5)]
        modest = jobs.ask("modest", "modest")
        await settle()
        await jobs.finish(0)
        await jobs.finish("modest")
        assert (await greedy[0], await modest) == (0, "modest")
        return jobs.started

    assert asyncio.run(scenario()) == [0, "modest", 1]


def test_one_client_cannot_take_every_slot():
    async def scenario():
        jobs = Jobs(Turns(2))
        asked = [jobs.ask("greedy", n) for n in range(3)]
        await settle()
        asked += [jobs.ask("modest", "modest")]
        await settle()
        return jobs.started

    assert asyncio.run(scenario()) == [0, "modest"]


def test_a_waiting_job_is_dropped_with_its_caller_and_a_running_one_keeps_its_slot():
    async def scenario():
        jobs = Jobs(Turns(1))
        asked = [jobs.ask("client", n) for n in range(3)]
        await settle()
        asked[0].cancel()
        asked[1].cancel()
        await settle()
        assert (jobs.started, jobs.turns.waiting("client")) == ([0], 1)
        await jobs.finish(0)
        return jobs.started

    assert asyncio.run(scenario()) == [0, 2]


def test_a_result_is_computed_once_and_a_failure_again():
    outcomes = [OSError("at first"), "the result", "computed twice"]

    async def compute():
        await asyncio.sleep(0)
        if isinstance(outcome := outcomes.pop(0), Exception):
            raise outcome
        return outcome

    async def scenario():
        results = SingleFlightCache(Turns(2), {})
        with pytest.raises(OSError, match="at first"):
            await results.get("key", compute)
        return await asyncio.gather(
            *(as_client(n % 3, results.get("key", compute)) for n in range(9))
        )

    assert asyncio.run(scenario()) == ["the result"] * 9


def test_nobody_waits_for_a_result_in_another_clients_queue():
    async def scenario():
        results = SingleFlightCache(Turns(2), {})
        stuck = as_client("greedy", results.get("slow", asyncio.Event().wait))
        queued = as_client("greedy", results.get("wanted", lambda: asyncio.sleep(0, "greedy's")))
        await settle()
        found = await as_client("modest", results.get("wanted", lambda: asyncio.sleep(0, "mine")))
        return found, stuck.done(), queued.done()

    assert asyncio.run(scenario()) == ("mine", False, False)
