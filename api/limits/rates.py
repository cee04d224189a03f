"""Rate limits per token, per address and per account name."""

import hashlib
import math
import unicodedata
from collections.abc import Collection
from functools import lru_cache, partial
from typing import Final

from api.limits.buckets import Buckets, Charge
from api.limits.limits import Limits
from domain.reasons import Reason
from domain.refusals import Refused
from infra.cluster.redis_link import RedisLink
from infra.concurrency.clients import CLIENT, Client, take_turn
from infra.concurrency.time_slices import Stopwatch

MINUTE: Final = 60
HOUR: Final = 3600

# A name allows this many addresses' worth of guesses, so that no one address can lock it out.
ADDRESSES_PER_NAME: Final = 3
REQUESTS_PER_MINUTE: Final = 12_000  # beyond the operations; loading the page takes about 100
JOINS_PER_HOUR: Final = 100
INVITATION_TURNOVER: Final = 10  # times an hour that an account can use up its open invitations
WEBHOOK_CHANGES_PER_MINUTE: Final = 30
ACCOUNTS_PER_ADDRESS: Final = 10  # an address may change webhooks as often as so many accounts
HOST_BURST_SECONDS: Final = 10
CLIENTS_KEPT: Final = 20_000


class RateLimiter:
    """Counts requests. Each `admit_` method raises `Refused` over a rate, with a time to retry."""

    def __init__(self, limits: Limits, redis: RedisLink) -> None:
        self._limits = limits
        self._buckets = Buckets(redis)
        self._asks_redis = redis.client is not None
        self.client = lru_cache(CLIENTS_KEPT)(
            partial(Client, Stopwatch(), limits.address_work_seconds_per_minute)
        )

    async def admit_operation(self, address: str, token: str | None, weight: int) -> None:
        """Counts `weight` operations against the address, and against the token if there is one."""
        await self._admit(Reason.TOO_MANY_OPERATIONS, *self._operations("", address, token, weight))
        if self._asks_redis:  # the wait ended the client's turn, so what follows needs another
            await take_turn()

    def charge_sent(self, address: str, token: str | None, weight: int) -> float:
        """Counts what a subscription has sent, and returns the seconds that it has to wait.

        The buckets are not those of `admit_operation`, so a subscription never costs a move.
        """
        charges = self._operations("sent:", address, token, weight)
        return self._buckets.reserve(*charges) if self._limits.rate_limit else 0

    def admit_request(self, address: str, route: str) -> None:
        """Counts an HTTP request or a new socket, in this process alone."""
        most = REQUESTS_PER_MINUTE + self._limits.address_operations_per_minute
        if wait := self._buckets.take_here(Charge(f"requests:{route}:{address}", 1, most, MINUTE)):
            raise _refusal(Reason.TOO_MANY_OPERATIONS, wait)

    def admit_read(self) -> None:
        """Refuses the running task's client if it is over its rate of work."""
        if (client := CLIENT.get()) and (wait := client.wait):
            raise _refusal(Reason.TOO_MUCH_WORK, wait)

    async def admit_join(self, address: str, match_id: str) -> None:
        """Counts an attempt to join, so that no one address can use up another's lobby's events."""
        charge = Charge(f"join:{address}:{match_id}", 1, JOINS_PER_HOUR, HOUR)
        await self._admit(Reason.TOO_MANY_JOINS, charge)

    async def admit_invitations(self, player_id: str, count: int) -> None:
        most = self._limits.max_open_invitations * INVITATION_TURNOVER
        await self._admit(
            Reason.INVITING_TOO_FAST, Charge(f"invite:{player_id}", count, most, HOUR)
        )

    async def admit_new_document(self, address: str, size: int) -> None:
        """Counts the size of a document that has to be parsed and validated."""
        most = self._limits.new_document_bytes_per_minute
        charge = Charge(f"documents:{address}", size, most, MINUTE)
        await self._admit(Reason.TOO_MANY_DOCUMENTS, charge)

    async def admit_registration(self, address: str) -> None:
        most = self._limits.registrations_per_hour
        await self._admit(
            Reason.TOO_MANY_REGISTRATIONS, Charge(f"register:{address}", 1, most, HOUR)
        )

    async def admit_message(self, player_id: str) -> None:
        most = self._limits.messages_per_minute
        await self._admit(
            Reason.TOO_MANY_MESSAGES, Charge(f"messages:{player_id}", 1, most, MINUTE)
        )

    async def admit_password_check(self, address: str, name: str) -> None:
        """Counts one password attempt against both the address and the account's name or id."""
        most = self._limits.password_checks_per_minute
        letters = "".join(unicodedata.normalize("NFKC", name[:200]).casefold().split())
        await self._admit(
            Reason.TOO_MANY_PASSWORD_ATTEMPTS,
            Charge(f"password:{address}", 1, most, MINUTE),
            Charge(f"name:{_digest(letters)}", 1, most * ADDRESSES_PER_NAME, MINUTE),
        )

    async def admit_device_code(self, address: str, player_id: str | None = None) -> None:
        """Counts making a device's code, or trying one, against the address and any account."""
        most = self._limits.password_checks_per_minute
        charges = [
            Charge(f"device:{key}", 1, most, MINUTE)
            for key in (address, player_id)
            if key is not None
        ]
        await self._admit(Reason.TOO_MANY_DEVICE_CODES, *charges)

    async def admit_webhook_change(self, address: str, player_id: str) -> None:
        most = WEBHOOK_CHANGES_PER_MINUTE
        await self._admit(
            Reason.TOO_MANY_WEBHOOK_CHANGES,
            Charge(f"webhooks:{player_id}", 1, most, MINUTE),
            Charge(f"webhooks:{address}", 1, most * ACCOUNTS_PER_ADDRESS, MINUTE),
        )

    async def take_webhook_request(self, hosts: Collection[str]) -> float:
        """Counts a request to a host, by its name and address, or returns the seconds to wait."""
        if not self._limits.rate_limit:
            return 0
        burst = self._limits.webhook_host_requests_per_minute * HOST_BURST_SECONDS / MINUTE
        period = math.ceil(HOST_BURST_SECONDS / min(burst, 1))  # so that one request always fits
        charges = [Charge(f"host:{_digest(host)}", 1, max(burst, 1), period) for host in hosts]
        return await self._buckets.take(*charges)

    async def _admit(self, reason: Reason, *charges: Charge) -> None:
        if self._limits.rate_limit and (wait := await self._buckets.take(*charges)):
            raise _refusal(reason, wait)

    def _operations(self, kind: str, address: str, token: str | None, weight: int) -> list[Charge]:
        per_address = self._limits.address_operations_per_minute
        charges = [Charge(f"{kind}address:{address}", weight, per_address, MINUTE)]
        if token:
            per_token = self._limits.token_operations_per_minute
            charges.append(Charge(f"{kind}token:{_digest(token)}", weight, per_token, MINUTE))
        return charges


def _refusal(reason: Reason, wait: float) -> Refused:
    wait = math.ceil(wait * 100) / 100
    return Refused(reason, retry_after=wait, seconds=f"{wait:g}")


def _digest(private: str) -> str:
    return hashlib.blake2b(private.encode(errors="replace"), digest_size=12).hexdigest()
