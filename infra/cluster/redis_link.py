"""Calling Redis with timeouts, and going on without it when it fails."""

import asyncio
import logging
import math
import time
from collections.abc import Awaitable, Callable
from typing import Any, Final, TypeVar

from redis.asyncio import BlockingConnectionPool, Redis
from redis.exceptions import AskError, ClusterCrossSlotError, RedisError

from infra.concurrency.clients import start_shared
from infra.errors import SetupError, first_line
from infra.telemetry import metrics

T = TypeVar("T")

DEADLINE_SECONDS: Final = 0.25  # for a call that a client waits on
PATIENCE_SECONDS: Final = 2.0  # for any other; a new connection takes several round trips
COOLDOWN_SECONDS: Final = 2.0
REMINDER_SECONDS: Final = 60.0
MAX_CONNECTIONS: Final = 8

logger = logging.getLogger(__name__)


class RedisLink:
    """The process's Redis client, or none without a URL, and the calls that are under way.

    Every key and channel is named by `installation`, so that several can share one Redis.
    """

    def __init__(self, url: str | None, log_id: str = "") -> None:
        self.client = _client(url) if url else None
        # A restored copy has the same first log id, and channels ignore the database's number.
        number = self.client.connection_pool.connection_kwargs.get("db", 0) if self.client else 0
        self.installation = f"{log_id[:12]}-{number}"
        self._calls: set[asyncio.Task[Any]] = set()

    async def call(self, call: Callable[[Redis], Awaitable[T]]) -> T:
        assert self.client is not None
        async with asyncio.timeout(PATIENCE_SECONDS):
            return await call(self.client)

    def start(self, call: Callable[[Redis], Awaitable[T]]) -> asyncio.Task[T]:
        """Starts a call that goes on if its caller gives up. Cancelling it would disconnect."""
        task = start_shared(self.call(call))
        self._calls.add(task)
        task.add_done_callback(self._calls.remove)
        return task

    async def close(self) -> None:
        for task in self._calls:
            task.cancel()
        await asyncio.gather(*self._calls, return_exceptions=True)
        if self.client is not None:
            await self.client.aclose()


class RedisUse:
    """One use of Redis, such as rates. It fails apart from the others, and logs the cause.

    Without a URL, every attempt gives None, as if Redis were down.
    """

    def __init__(self, link: RedisLink, name: str) -> None:
        self._link = link
        self._name = name
        self._cooling_until = 0.0
        self._quiet_until = 0.0

    @property
    def is_usable(self) -> bool:
        return self._link.client is not None and time.monotonic() >= self._cooling_until

    async def attempt(
        self, call: Callable[[Redis], Awaitable[T]], *, patiently: bool = False
    ) -> T | None:
        """The call's result, or None. After a failure, calls are skipped for a while."""
        if not self.is_usable:
            return None
        within = PATIENCE_SECONDS if patiently else DEADLINE_SECONDS
        try:
            if patiently:
                result = await self._link.call(call)
            else:
                await asyncio.wait([task := self._link.start(call)], timeout=within)
                result = task.result()
        except (AskError, ClusterCrossSlotError):
            if self._cooling_until < math.inf:
                self._quiet_until = 0
            self._pause("it is a cluster, and ciub needs a single server", math.inf)
        except (asyncio.InvalidStateError, TimeoutError):
            self._pause(f"no answer in {within:g} seconds")
        except (RedisError, OSError) as error:
            self._pause(first_line(error))
        else:
            if self.is_usable:
                self._quiet_until = 0
                metrics.REDIS_SHARING.labels(self._name).set(1)
            return result
        return None

    def _pause(self, cause: str, seconds: float = COOLDOWN_SECONDS) -> None:
        now = time.monotonic()
        self._cooling_until = max(self._cooling_until, now + seconds)
        metrics.REDIS_SHARING.labels(self._name).set(0)
        if now >= self._quiet_until:
            self._quiet_until = now + REMINDER_SECONDS
            logger.warning("going on without Redis for %s: %s", self._name, cause)


def _client(url: str) -> Redis:
    try:
        pool = BlockingConnectionPool.from_url(url.strip(), max_connections=MAX_CONNECTIONS)
        pool.connection_class(**pool.connection_kwargs)  # unconnected, it refuses unknown options
    except (ValueError, TypeError, RedisError):
        raise SetupError("the Redis URL cannot be read; write redis://host:6379/0") from None
    # With a timeout, redis-py writes through `asyncio.wait_for`, which loses cancellations on
    # Python 3.11, and the process then never stops. Every call of ours has its own deadline.
    pool.connection_kwargs["socket_timeout"] = None
    return Redis.from_pool(pool)
