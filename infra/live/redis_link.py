"""Calling Redis, which may be frozen or gone at any moment."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable
from typing import Final, TypeVar

from redis.asyncio import BlockingConnectionPool, Redis
from redis.exceptions import RedisError

from infra.errors import SetupError

T = TypeVar("T")

DEADLINE_SECONDS: Final = 0.25
COOLDOWN_SECONDS: Final = 2.0
MAX_CONNECTIONS: Final = 8

logger = logging.getLogger(__name__)


class RedisLink:
    """A Redis client whose calls have a deadline, and give None when they fail.

    Without a URL, every attempt gives None, just as if Redis were down.
    """

    def __init__(self, url: str | None) -> None:
        self.client = _client(url) if url else None
        self._cooling_until = 0.0

    @property
    def is_usable(self) -> bool:
        return self.client is not None and time.monotonic() >= self._cooling_until

    async def attempt(self, call: Callable[[Redis], Awaitable[T]]) -> T | None:
        """The call's result, or None. After a failure, calls are skipped for a while."""
        if self.client is None or not self.is_usable:
            return None
        try:
            async with asyncio.timeout(DEADLINE_SECONDS):
                return await call(self.client)
        except (RedisError, OSError) as error:
            logger.warning("going on without Redis: %r", error)
            self._cooling_until = time.monotonic() + COOLDOWN_SECONDS
            return None

    async def close(self) -> None:
        if self.client is not None:
            await self.client.aclose()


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
