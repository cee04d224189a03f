"""Rates per token and per address."""

from api.limits.limits import Limits
from infra.redis_link import RedisLink


class RateLimiter:
    def __init__(self, limits: Limits, redis: RedisLink) -> None:
        self._limits = limits
        self._redis = redis

    async def admit_registration(self, address: str) -> None:
        """Raises `Refused` with RATE_LIMITED and a retry time."""

    async def admit_password_check(self, address: str, name: str) -> None:
        """Raises `Refused` with RATE_LIMITED and a retry time."""
