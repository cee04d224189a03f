"""Making one request to a receiver, and only at an address that may be called."""

import asyncio
import socket
from collections.abc import Awaitable, Callable, Collection, Mapping, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from ipaddress import IPv6Address, IPv6Network, ip_address
from typing import Final, NamedTuple, TypeAlias

import aiohttp
import standardwebhooks
from cachetools import TTLCache
from yarl import URL

from infra.webhooks.addresses import Address, Networks, fixed_address, may_call
from infra.webhooks.deliveries import LONGEST_RETRY_AFTER, Attempt, Delivery

ANSWER_SECONDS: Final = 10
CONNECT_SECONDS: Final = 4  # for each address, so that a second one gets its turn
ADDRESSES_TRIED: Final = 2
LONGEST_HEADER: Final = 32_768
LOOKUP_KEPT_SECONDS: Final = 30

# Counts a request to a host under each of its keys, or returns the seconds to wait.
HostRate: TypeAlias = Callable[[Collection[str]], Awaitable[float]]


class Post(NamedTuple):
    """What is sent."""

    headers: Mapping[str, str]
    body: bytes


def signed(delivery: Delivery, secret: str) -> Post:
    """A delivery by the Standard Webhooks specification."""
    now = datetime.now(UTC)  # the wall clock, since the receiver compares it with its own
    headers = {
        "Content-Type": "application/json",
        "webhook-id": delivery.id,
        "webhook-timestamp": str(int(now.timestamp())),
        "webhook-signature": standardwebhooks.Webhook(secret).sign(delivery.id, now, delivery.body),
    }
    return Post(headers, delivery.body.encode())


class HostIsBusy(Exception):
    """The host has had all the requests that it may get for now. Nothing was sent."""

    def __init__(self, seconds: float) -> None:
        self.seconds = seconds


class Poster:
    """Looks a host up, checks its address, and connects to that very address.

    It follows no redirect, keeps no cookie, uses no proxy, and reads no body.
    """

    def __init__(self, allowed: Networks, host_rate: HostRate) -> None:
        self._allowed = allowed
        self._host_rate = host_rate
        self._resolver = aiohttp.AsyncResolver()  # a slow lookup then holds no thread
        self._lookups: TTLCache[str, list[Address]] = TTLCache(10_000, LOOKUP_KEPT_SECONDS)
        self._session = aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(limit=0, resolver=self._resolver),
            cookie_jar=aiohttp.DummyCookieJar(),
            timeout=aiohttp.ClientTimeout(sock_connect=CONNECT_SECONDS),
            headers={"User-Agent": "ciub"},
            auto_decompress=False,
            read_bufsize=4096,
            max_line_size=LONGEST_HEADER,
            max_field_size=LONGEST_HEADER,
        )

    async def close(self) -> None:
        await self._session.close()
        await self._resolver.close()

    async def send(self, address: str, post: Post) -> Attempt:
        """Raises only `HostIsBusy`. A problem quotes nothing of the URL or of the answer."""
        url = URL(address, encoded=True)
        try:
            async with asyncio.timeout(ANSWER_SECONDS):
                return await self._send(url, post)
        except TimeoutError:
            return Attempt(None, f"no answer in {ANSWER_SECONDS} seconds")
        except aiohttp.ClientSSLError:
            return Attempt(None, "the TLS handshake failed, or the certificate is not valid")
        except (aiohttp.ClientError, OSError, ValueError):
            return Attempt(None, "the connection broke, or the answer was not HTTP")

    async def _send(self, url: URL, post: Post) -> Attempt:
        if not (found := await self._addresses(url)):
            return Attempt(None, "the host's name was not found")
        if not (usable := [each for each in found if may_call(each, url.scheme, self._allowed)]):
            return Attempt(None, "the host has no address that may be called")
        for address in usable[:ADDRESSES_TRIED]:
            if seconds := await self._host_rate(_keys_of(url, address)):
                raise HostIsBusy(seconds)
            try:
                return await self._post(url, address, post)
            except aiohttp.ClientSSLError:
                raise
            except (aiohttp.ClientConnectorError, aiohttp.ConnectionTimeoutError):
                continue
        return Attempt(None, "no connection could be made")

    async def _addresses(self, url: URL) -> Sequence[Address]:
        """The host's addresses, IPv4 first."""
        if address := fixed_address(url):
            return [address]
        name = url.raw_host or ""
        if (addresses := self._lookups.get(name)) is None:
            try:
                found = await self._resolver.resolve(name, family=socket.AF_UNSPEC)
            except OSError:
                return []
            addresses = sorted(
                (ip_address(each["host"]) for each in found), key=lambda each: each.version
            )
            self._lookups[name] = addresses
        return addresses

    async def _post(self, url: URL, address: Address, post: Post) -> Attempt:
        async with self._session.post(
            url.with_host(str(address)),
            data=post.body,
            headers={**post.headers, "Host": url.host_port_subcomponent or ""},
            server_hostname=(url.raw_host or "").rstrip(".") if url.scheme == "https" else None,
            allow_redirects=False,
        ) as response:
            status, wait = response.status, response.headers.get("Retry-After", "")
        if 200 <= status < 300:
            return Attempt(status, None)
        problem = f"the answer had status {status}"
        if 300 <= status < 400:
            problem += ", and redirects are not followed"
        return Attempt(status, problem, _seconds_in(wait, datetime.now(UTC)))


def _seconds_in(retry_after: str, now: datetime) -> float:
    """What a `Retry-After` asks for, as a number or as a date, up to the limit. Or else 0."""
    seconds = 0.0
    with suppress(ValueError, OverflowError):
        if retry_after.isdecimal():
            seconds = float(retry_after)
        else:
            until = parsedate_to_datetime(retry_after)
            seconds = (until.replace(tzinfo=until.tzinfo or UTC) - now).total_seconds()
    return min(max(seconds, 0), LONGEST_RETRY_AFTER)


def _keys_of(url: URL, address: Address) -> set[str]:
    """The rate limit's keys: the host's name and its address, or for IPv6 its /64."""
    if isinstance(address, IPv6Address):
        machine = str(address.ipv4_mapped or IPv6Network((int(address), 64), strict=False))
    else:
        machine = str(address)
    return {(url.raw_host or "").rstrip("."), machine}
