"""Finding the client's address, which its requests are counted against."""

from functools import lru_cache
from ipaddress import IPv4Address, IPv6Address, IPv6Network, ip_address

from starlette.requests import HTTPConnection

from infra.webhooks.addresses import Networks


def client_address(connection: HTTPConnection, trusted_proxies: Networks) -> str:
    """The address of the nearest hop that is not a trusted proxy; for IPv6, its /64 network.

    Hops beyond that one are ignored, since the client may have made them up.
    """
    address = _parse(connection.client.host) if connection.client else None
    if trusted_proxies:
        hops = ",".join(connection.headers.getlist("x-forwarded-for")).split(",")
        while hops and address and any(address in network for network in trusted_proxies):
            forwarded = _parse(hops.pop().strip()[:64])
            if forwarded is None:
                break
            address = forwarded
    if isinstance(address, IPv6Address):  # one subscriber has a whole /64
        return str(IPv6Network((int(address), 64), strict=False))
    return str(address or "unknown")


def is_from_proxy(connection: HTTPConnection, trusted_proxies: Networks) -> bool:
    address = _parse(connection.client.host) if connection.client else None
    return address is not None and any(address in network for network in trusted_proxies)


@lru_cache(4096)
def _parse(hop: str) -> IPv4Address | IPv6Address | None:
    if hop.startswith("["):  # some proxies add the port
        hop = hop[1:].partition("]")[0]
    elif hop.count(":") == 1:
        hop = hop.partition(":")[0]
    try:
        address = ip_address(hop)
    except ValueError:
        return None
    return (address.ipv4_mapped or address) if isinstance(address, IPv6Address) else address
