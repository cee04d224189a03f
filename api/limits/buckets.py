"""Token buckets, kept in this process and, when Redis is there, shared between replicas.

A bucket is one number: the time at which it will be full again.
"""

import asyncio
import time
from collections.abc import Sequence
from functools import partial
from typing import Final, NamedTuple

import msgspec
from cachetools import LRUCache
from redis.asyncio import Redis

from infra.cluster.redis_link import RedisLink, RedisUse
from infra.scheduling.bills import start_shared

BUCKETS_KEPT: Final = 100_000
_ROUNDING: Final = 0.0001

# The same as `Buckets.take`, for several callers, on Redis's clock. ARGV[1] has each one's charges,
# as the key's number, its seconds and its period.
_TAKE: Final = f"""
local clock = redis.call('TIME')
local now, waits = clock[1] + clock[2] / 1e6, {{}}
for caller, charges in ipairs(cjson.decode(ARGV[1])) do
    local wait, owed = 0, {{}}
    for _, charge in ipairs(charges) do
        local key, seconds, period = KEYS[charge[1]], charge[2], charge[3]
        local debt = math.max((redis.call('GET', key) or 0) - now, 0)
        -- No bucket owes more than its period, unless the clock has stepped back.
        owed[key] = (debt > period + 1 and 0 or debt) + seconds
        wait = math.max(wait, owed[key] - period)
    end
    if wait <= {_ROUNDING} then
        wait = 0
        for key, debt in pairs(owed) do
            redis.call('SET', key, string.format('%.6f', now + debt), 'PX', math.ceil(debt * 1000))
        end
    end
    waits[caller] = tostring(wait)
end
return waits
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
        self._shared = _SharedBuckets(RedisUse(redis, "rates"))
        self._full_at: LRUCache[str, float] = LRUCache(BUCKETS_KEPT)

    async def take(self, *charges: Charge) -> float:
        """Takes all the charges and returns 0, or takes none and returns the seconds to wait."""
        now = time.monotonic()
        wait = max(self._owed(each, now) + each.seconds - each.period for each in charges)
        if wait > _ROUNDING:
            return wait  # a flood never reaches Redis
        self._add(charges, now, +1)
        if wait := await self._shared.take(charges):
            self._add(charges, now, -1)
        return wait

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


class _SharedBuckets:
    """The buckets in Redis. All who come in one turn of the loop share a call.

    With a call each, a move would queue for a connection behind another client's whole burst.
    """

    def __init__(self, redis: RedisUse) -> None:
        self._redis = redis
        self._callers: list[Sequence[Charge]] = []
        self._next_call: asyncio.Task[list[float] | None] | None = None

    async def take(self, charges: Sequence[Charge]) -> float:
        """Like `Buckets.take`. It is 0 if Redis does not answer."""
        if not self._redis.is_usable:
            return 0
        if self._next_call is None:
            self._next_call = start_shared(self._call())
        place = len(self._callers)
        self._callers.append(charges)
        waits = await asyncio.shield(self._next_call)
        return waits[place] if waits else 0

    async def _call(self) -> list[float] | None:
        callers, self._callers, self._next_call = self._callers, [], None
        return await self._redis.attempt(partial(_take_in_redis, callers))


async def _take_in_redis(callers: Sequence[Sequence[Charge]], client: Redis) -> list[float]:
    numbers: dict[str, int] = {}  # of the keys, from 1 as in Lua
    numbered = [
        [(numbers.setdefault(c.key, len(numbers) + 1), c.seconds, c.period) for c in charges]
        for charges in callers
    ]
    keys = [f"ciub:rate:{key}" for key in numbers]
    waits = await client.eval(_TAKE, len(keys), *keys, msgspec.json.encode(numbered))
    return [float(wait) for wait in waits]
