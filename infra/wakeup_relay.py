"""Carrying wake-ups between replicas, through Redis."""

from infra.redis_link import RedisLink
from infra.wakeups import Wakeups


async def relay_wakeups(wakeups: Wakeups, redis: RedisLink) -> None:
    """Runs for ever."""
