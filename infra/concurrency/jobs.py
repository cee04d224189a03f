"""Declaring background work, and running it."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Collection, Hashable, Iterable
from contextlib import asynccontextmanager
from enum import Enum, auto
from typing import NamedTuple

from infra.cluster.publisher import Publisher, Topic
from infra.cluster.roster import Roster
from infra.concurrency.loops import repeat


class Runs(Enum):
    """Which processes run a job. A server answers the API, and is a worker too by default."""

    EVERYWHERE = auto()  # in commands too
    ON_SERVERS_AND_WORKERS = auto()
    ON_SERVERS = auto()
    ON_EVERY_WORKER = auto()
    ON_ONE_WORKER = auto()  # two may overlap for a moment, so each step must be safe to repeat


class Job(NamedTuple):
    """A step that is repeated for ever, also after an error. Times are in seconds.

    The step runs at once, and then `every` so long after its last run, or sooner after a message
    with a key in `wakes_on`, but never within `pause`. A slow one waits for `rest_factor` times as
    long as it took, up to `LONGEST_REST`. A message with a key in `restarts_on` cancels the step,
    and starts over. `on_stop` is awaited after any cancellation.
    """

    name: str
    step: Callable[[], Awaitable[object]]
    runs: Runs
    every: float = 0
    wakes_on: Collection[Hashable] = ()
    pause: float = 0
    rest_factor: float = 0
    restarts_on: Collection[Topic] = ()
    on_stop: Callable[[], Awaitable[None]] | None = None


class JobRunner:
    """Runs each job whenever it falls to this process."""

    def __init__(self, publisher: Publisher, roster: Roster, *, serves: bool, works: bool) -> None:
        self._publisher = publisher
        self._roster = roster
        self._may_run = {
            Runs.EVERYWHERE: True,
            Runs.ON_SERVERS_AND_WORKERS: serves or works,
            Runs.ON_SERVERS: serves,
            Runs.ON_EVERY_WORKER: works,
            Runs.ON_ONE_WORKER: works,
        }

    @asynccontextmanager
    async def running(self, jobs: Iterable[Job]) -> AsyncIterator[None]:
        """Runs the jobs during the block, and stops them at its end."""
        tasks = [asyncio.create_task(self._keep(job)) for job in jobs if self._may_run[job.runs]]
        try:
            yield
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)

    async def _keep(self, job: Job) -> None:
        """Starts and stops a job as it comes to this process or goes, and restarts it."""
        signal = self._publisher.signal
        with (
            signal(job.restarts_on) as restart,
            signal([Topic.WORKERS_CHANGED, *job.restarts_on]) as change,
        ):
            while True:
                restart.clear()
                is_here = self._is_here(job)
                async with asyncio.TaskGroup() as tasks:
                    task = tasks.create_task(self._repeat(job)) if is_here else None
                    while not restart.is_set() and self._is_here(job) == is_here:
                        await change.wait()
                        change.clear()
                    if task:
                        task.cancel()

    def _is_here(self, job: Job) -> bool:
        return job.runs is not Runs.ON_ONE_WORKER or self._roster.is_mine(job.name)

    async def _repeat(self, job: Job) -> None:
        try:
            with self._publisher.signal(job.wakes_on) as news:
                await repeat(
                    job.name,
                    job.step,
                    every=job.every,
                    woken_by=news,
                    pause=job.pause,
                    rest_factor=job.rest_factor,
                )
        finally:
            if job.on_stop:
                await job.on_stop()
