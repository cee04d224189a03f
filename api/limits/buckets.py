"""Token buckets, kept in this process and, when Redis is there, shared between replicas.

A bucket is one number: the time at which it will be full again.
"""

import time
from collections.abc import Sequence
from typing import Final, NamedTuple

from cachetools import LRUCache
from redis.asyncio import Redis

from infra.live.redis_link import RedisLink, RedisUse

BUCKETS_KEPT: Final = 100_000
_ROUNDING: Final = 0.0001

# The same as `Buckets.take`, on Redis's clock. ARGV holds each key's seconds, then its period.
_TAKE: Final = f"""
local clock = redis.call('TIME')
local now, wait, owed = clock[1] + clock[2] / 1e6, 0, {{}}
for i, key in ipairs(KEYS) do
    local debt = math.max((redis.call('GET', key) or 0) - now, 0)
    -- No bucket owes more than its period, unless the clock has stepped back.
    owed[i] = (debt > ARGV[2 * i] + 1 and 0 or debt) + ARGV[2 * i - 1]
    wait = math.max(wait, owed[i] - ARGV[2 * i])
end
if wait > {_ROUNDING} then return tostring(wait) end
for i, key in ipairs(KEYS) do
    redis.call('SET', key, string.format('%.6f', now + owed[i]), 'PX', math.ceil(owed[i] * 1000))
end
return '0'
"""


class Charge(NamedTuple):
    """An `amount` to take from a bucket that holds `capacity` and refills in `period` seconds."""

    key: str
    amount: float
    capacity: float
    period: int

    @property
    def seconds(self) -> float:
        """How long the bucket takes to regain the amount.

        A charge counts as at most the whole bucket, so that waiting always helps.
        """
        return self.period * min(self.amount / self.capacity, 1)


class Buckets:
    """Token buckets by key. A charge must fit this process's bucket, and Redis's if it answers."""

    def __init__(self, redis: RedisLink) -> None:
        self._redis = RedisUse(redis, "rates")
        self._full_at: LRUCache[str, float] = LRUCache(BUCKETS_KEPT)

    async def take(self, *charges: Charge) -> float:
        """Takes all the charges and returns 0, or takes none and returns the seconds to wait."""
        now = time.monotonic()
        wait = max(self._owed(each, now) + each.seconds - each.period for each in charges)
        if wait > _ROUNDING:
            return wait  # a flood never reaches Redis
        self._add(charges, now, +1)
        shared_wait = await self._redis.attempt(lambda client: _take_shared(client, charges))
        if shared_wait:
            self._add(charges, now, -1)
        return shared_wait or 0

    def reserve(self, *charges: Charge) -> float:
        """Takes the charges in this process alone, even on credit. Returns the seconds to wait."""
        now = time.monotonic()
        self._add(charges, now, +1)
        return max(0, *(self._owed(each, now) - each.period for each in charges))

    def _owed(self, charge: Charge, now: float) -> float:
        """The seconds until the charge's bucket is full again."""
        return max(self._full_at.get(charge.key, now) - now, 0)

    def _add(self, charges: Sequence[Charge], now: float, sign: int) -> None:
        for charge in charges:
            self._full_at[charge.key] = now + self._owed(charge, now) + sign * charge.seconds


async def _take_shared(client: Redis, charges: Sequence[Charge]) -> float:
    keys = [f"ciub:rate:{charge.key}" for charge in charges]
    numbers = [number for charge in charges for number in (charge.seconds, charge.period)]
    return float(await client.eval(_TAKE, len(keys), *keys, *numbers))
