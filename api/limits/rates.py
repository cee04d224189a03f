"""Rate limits per token, per address and per account name."""

import hashlib
import math
import unicodedata
from typing import Final

from api.limits.buckets import Buckets, Charge
from api.limits.limits import Limits
from domain.refusals import RefusalCode, Refused
from infra.live.redis_link import RedisLink

MINUTE: Final = 60
HOUR: Final = 3600

# A name allows this many addresses' worth of guesses, so that no one address can lock it out.
ADDRESSES_PER_NAME: Final = 3


class RateLimiter:
    """Counts requests. Each `admit_` method raises `Refused` over a rate, with a time to retry."""

    def __init__(self, limits: Limits, redis: RedisLink) -> None:
        self._limits = limits
        self._buckets = Buckets(redis)

    async def admit_operation(self, address: str, token: str | None, weight: int) -> None:
        """Counts `weight` operations against the address, and against the token if there is one."""
        limits = self._limits
        charges = [
            Charge(f"address:{address}", weight, limits.address_operations_per_minute, MINUTE)
        ]
        if token:
            key = f"token:{_digest(token)}"
            charges.append(Charge(key, weight, limits.token_operations_per_minute, MINUTE))
        await self._admit("operations", *charges)

    async def admit_new_document(self, address: str, size: int) -> None:
        """Counts the size of a document that has to be parsed and validated."""
        most = self._limits.new_document_bytes_per_minute
        what = "new documents (send values as variables, so that the text stays the same)"
        await self._admit(what, Charge(f"documents:{address}", size, most, MINUTE))

    async def admit_registration(self, address: str) -> None:
        most = self._limits.registrations_per_hour
        await self._admit("registrations", Charge(f"register:{address}", 1, most, HOUR))

    async def admit_password_check(self, address: str, name: str) -> None:
        """Counts one password attempt against both the address and the account's name or id."""
        most = self._limits.password_checks_per_minute
        letters = "".join(unicodedata.normalize("NFKC", name[:200]).casefold().split())
        await self._admit(
            "password attempts",
            Charge(f"password:{address}", 1, most, MINUTE),
            Charge(f"name:{_digest(letters)}", 1, most * ADDRESSES_PER_NAME, MINUTE),
        )

    async def _admit(self, what: str, *charges: Charge) -> None:
        if self._limits.rate_limit and (wait := await self._buckets.take(*charges)):
            wait = math.ceil(wait * 100) / 100
            message = f"too many {what}; try again in {wait:g} seconds"
            raise Refused(RefusalCode.RATE_LIMITED, message, wait)


def _digest(private: str) -> str:
    return hashlib.blake2b(private.encode(errors="replace"), digest_size=12).hexdigest()
