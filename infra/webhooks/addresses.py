"""Which addresses a webhook may call. Nothing here touches a network."""

import re
from collections.abc import Iterable
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address, ip_network
from typing import Final, TypeAlias
from urllib.parse import quote

from yarl import URL

from domain.reasons import Reason
from domain.refusals import Refused

Address: TypeAlias = IPv4Address | IPv6Address
Networks: TypeAlias = tuple[IPv4Network | IPv6Network, ...]

MAX_URL_LENGTH: Final = 2000

_UNICAST_V6: Final = ip_network("2000::/3")
_NAT64: Final = ip_network("64:ff9b::/96")
# Some Python takes each of these for global.
_NOT_PUBLIC: Final = (
    ip_network("192.0.0.0/24"),
    ip_network("192.88.99.0/24"),
    ip_network("168.63.129.16/32"),  # Azure's way to a machine's own host
    ip_network("2001::/23"),
    ip_network("2002::/16"),  # 6to4, which can wrap any IPv4 address
    ip_network("3fff::/20"),
)
# Its last label begins with a letter, since resolvers read 0x7f.1 and 2130706433 as addresses.
_NAME: Final = re.compile(r"([a-z0-9_-]{1,63}\.)*[a-z][a-z0-9_-]{0,62}\.?")
_ORIGIN: Final = re.compile(r"^[^/]*//[^/?#]*")
_AS_THEY_ARE: Final = "%/?:@!$&'()*+,;=[]"


def may_call(address: Address, scheme: str, allowed: Networks) -> bool:
    """Public addresses take https. The operator's `allowed` networks take plain http as well."""
    if isinstance(address, IPv6Address):
        address = address.ipv4_mapped or address
    return _lies_in(address, allowed) or (scheme == "https" and _is_public(address))


def clean_url(text: str, allowed: Networks) -> str:
    """The URL as it will be called. Raises `Refused` for one that can be seen never to work.

    A name's addresses can change, so they are checked at each call instead.
    """
    url = _parsed(text.strip())
    if url is None:
        raise Refused(Reason.BAD_WEBHOOK_URL, url=text, most=MAX_URL_LENGTH)
    if address := fixed_address(url):
        can_work = may_call(address, url.scheme, allowed)
    else:
        can_work = url.scheme == "https" or bool(allowed)
    if not can_work:
        raise Refused(Reason.WEBHOOK_NOT_PUBLIC)
    # Apart from the host, it stays as it was given: a receiver may have signed its path or query.
    rest = _ORIGIN.sub("", text.strip()).partition("#")[0]
    return str(url.origin()) + quote(rest, safe=_AS_THEY_ARE)


def fixed_address(url: URL) -> Address | None:
    """The address of a host that needs no lookup: one that is written out, or localhost."""
    host = url.raw_host or ""
    if f".{host}".removesuffix(".").endswith(".localhost"):
        return IPv4Address("127.0.0.1")
    try:
        return ip_address(host)
    except ValueError:
        return None


def _parsed(text: str) -> URL | None:
    if len(text) > MAX_URL_LENGTH or not text.isprintable():
        return None
    try:
        url = URL(text).with_fragment(None)
        has_host = fixed_address(url) or _NAME.fullmatch(url.raw_host or "")
        is_plain = url.raw_user is None and url.raw_password is None and url.port
    except ValueError:
        return None
    return url if url.scheme in ("http", "https") and has_host and is_plain else None


def _is_public(address: Address) -> bool:
    if address in _NAT64:
        return _is_public(IPv4Address(int(address) & 0xFFFFFFFF))
    if isinstance(address, IPv6Address) and address not in _UNICAST_V6:
        return False
    return address.is_global and not address.is_multicast and not _lies_in(address, _NOT_PUBLIC)


def _lies_in(address: Address, networks: Iterable[IPv4Network | IPv6Network]) -> bool:
    return any(address in network for network in networks)
