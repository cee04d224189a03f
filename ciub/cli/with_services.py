"""Using the services for one task, beside whatever servers are running."""

import asyncio
import os
from collections.abc import Awaitable, Callable
from typing import TypeVar

from api.limits.limits import Limits
from api.services import Services
from ciub.settings import Settings
from ciub.wiring import running
from infra.store import open_store

T = TypeVar("T")


def with_services(
    database_url: str, redis_url: str | None, task: Callable[[Services], Awaitable[T]]
) -> T:
    """Starts the services without API or workers, runs the task, and returns its result."""

    async def run() -> T:
        with open_store(database_url, must_exist=True) as store:
            settings = Settings(
                database_url, redis_url, work=False, limits=Limits.from_environment(os.environ)
            )
            async with running(settings, store, serves=False) as services:
                return await task(services)

    return asyncio.run(run())
