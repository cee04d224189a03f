"""The one place that puts the program together."""

import asyncio
from collections.abc import AsyncIterator, Coroutine
from contextlib import AsyncExitStack, asynccontextmanager
from typing import Any

from api.limits.rates import RateLimiter
from api.services import Services
from ciub.settings import Settings
from infra.accounts.accounts import Accounts
from infra.command_path import CommandPath
from infra.group_commit import GroupCommit
from infra.match_secrets import MatchSecrets
from infra.redis_link import RedisLink
from infra.store import Store
from infra.streams import Streams
from infra.wakeup_relay import relay_wakeups
from infra.wakeups import Wakeups
from projections.catalog import PROJECTIONS
from projections.projector import Projector


@asynccontextmanager
async def running(settings: Settings, store: Store) -> AsyncIterator[Services]:
    """The services, with their background work going on for as long as the block lasts."""
    async with AsyncExitStack() as resources:
        redis = RedisLink(settings.redis_url)
        resources.push_async_callback(redis.close)
        wakeups = Wakeups()
        writer = GroupCommit(store.log, after_batch=wakeups.announce)
        resources.push_async_callback(writer.close)
        streams = Streams(store, wakeups)
        secrets = MatchSecrets(store.database)
        projector = Projector(store, PROJECTIONS)
        projector.create_tables()
        services = Services(
            store=store,
            redis=redis,
            wakeups=wakeups,
            streams=streams,
            secrets=secrets,
            commands=CommandPath(streams, secrets, writer),
            accounts=Accounts(store.database),
            projector=projector,
            limits=settings.limits,
            rates=RateLimiter(settings.limits, redis),
        )
        jobs = [wakeups.poll(store, store.log.head()), relay_wakeups(wakeups, redis)]
        if settings.work:
            jobs += [projector.run(wakeups)]
        await resources.enter_async_context(_in_the_background(jobs))
        yield services


@asynccontextmanager
async def _in_the_background(jobs: list[Coroutine[Any, Any, None]]) -> AsyncIterator[None]:
    tasks = [asyncio.create_task(job) for job in jobs]
    try:
        yield
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.wait(tasks)
