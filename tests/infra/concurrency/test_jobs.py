import asyncio

from infra.cluster.publisher import Publisher
from infra.concurrency.jobs import Job, JobRunner, Runs
from infra.concurrency.single_flight import SharedCall


def test_a_job_is_woken_by_its_key_alone_and_is_told_of_the_stop():
    publisher, steps = Publisher(), asyncio.Queue()
    job = Job(
        "a job",
        lambda: steps.put("step"),
        Runs.EVERYWHERE,
        every=3600,
        wakes_on=["news"],
        on_stop=lambda: steps.put("stop"),
    )

    async def scenario():
        async with JobRunner(publisher, None, serves=False, works=False).running([job]):
            seen = [await steps.get()]
            publisher.publish("other news")
            await asyncio.sleep(0.01)
            assert steps.empty()
            publisher.publish("news")
            seen.append(await steps.get())
        return [*seen, await steps.get()]

    assert asyncio.run(scenario()) == ["step", "step", "stop"]


def test_callers_share_a_call_but_never_one_that_began_before_they_asked():
    async def scenario():
        call, has_begun, may_end = SharedCall(), asyncio.Event(), asyncio.Event()

        async def work(arguments):
            has_begun.set()
            await may_end.wait()
            return arguments

        early = asyncio.gather(call.join(work, 1), call.join(work, 2))
        await has_begun.wait()
        late = asyncio.gather(call.join(work, 3), call.join(work, 4))
        may_end.set()
        return await early, await late

    assert asyncio.run(scenario()) == ([[1, 2], [1, 2]], [[3, 4], [3, 4]])


def test_a_job_goes_on_after_a_task_group_of_its_step_has_failed():
    steps = asyncio.Queue()

    async def fail():
        raise OSError

    async def step():
        try:
            async with asyncio.TaskGroup() as tasks:
                tasks.create_task(fail())
        except* OSError:
            steps.put_nowait("step")

    async def scenario():
        job = Job("a job", step, Runs.EVERYWHERE, every=0.01)
        async with JobRunner(Publisher(), None, serves=False, works=False).running([job]):
            return [await asyncio.wait_for(steps.get(), 30) for _ in range(3)]

    assert asyncio.run(scenario()) == ["step"] * 3
