"""Token buckets, kept in this process and, when Redis is there, shared between replicas.

A bucket is one number: the time at which it will be full again.
"""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Final, NamedTuple

import msgspec
from cachetools import LRUCache

from infra.cluster.redis_link import RedisLink, RedisUse
from infra.concurrency.single_flight import SharedCall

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


@dataclass(eq=False)
class _Charges:
    """One caller's charges. Two callers with the same ones are still two."""

    all: Sequence[Charge]


class Buckets:
    """Token buckets by key. A charge must fit this process's bucket, and Redis's if it answers."""

    def __init__(self, redis: RedisLink) -> None:
        self._redis = RedisUse(redis, "rates")
        self._prefix = f"ciub:rate:{redis.installation}"
        # With a call each, a move would wait for a connection behind another client's whole burst.
        self._calls: SharedCall[_Charges, dict[_Charges, float]] = SharedCall(overlap=True)
        self._full_at: LRUCache[str, float] = LRUCache(BUCKETS_KEPT)

    async def take(self, *charges: Charge) -> float:
        """Takes all the charges and returns 0, or takes none and returns the seconds to wait."""
        wait = self.take_here(*charges)
        if wait or not self._redis.is_usable:
            return wait  # a flood never reaches Redis
        mine = _Charges(charges)
        if wait := (await self._calls.join(self._take_in_redis, mine)).get(mine, 0):
            self._add(charges, time.monotonic(), -1)
        return wait

    def take_here(self, *charges: Charge) -> float:
        """Like `take`, in this process alone."""
        now = time.monotonic()
        wait = max(self._owed(each, now) + each.seconds - each.period for each in charges)
        if wait > _ROUNDING:
            return wait
        self._add(charges, now, +1)
        return 0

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

    async def _take_in_redis(self, callers: Sequence[_Charges]) -> dict[_Charges, float]:
        """The seconds that each caller has to wait. Empty if Redis does not answer."""
        numbers: dict[str, int] = {}  # of the keys, from 1 as in Lua
        numbered = [
            [(numbers.setdefault(c.key, len(numbers) + 1), c.seconds, c.period) for c in each.all]
            for each in callers
        ]
        keys, charges = [f"{self._prefix}:{key}" for key in numbers], msgspec.json.encode(numbered)
        waits = await self._redis.attempt(
            lambda client: client.eval(_TAKE, len(keys), *keys, charges)
        )
        return dict(zip(callers, map(float, waits or ()), strict=False))
