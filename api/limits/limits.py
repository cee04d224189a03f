"""The limits on clients, and reading them from the environment."""

import math
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, fields
from ipaddress import ip_network
from typing import Any, Final, Self

from domain.refusals import quoted
from infra.errors import SetupError
from infra.webhooks.addresses import Networks


@dataclass(frozen=True)
class Limits:
    """The limits of one process. Each is set by CIUB_ and its name in capitals."""

    max_body_bytes: int = 100_000
    max_document_tokens: int = 5_000
    max_depth: int = 20
    max_aliases: int = 200
    max_cost: int = 250_000

    rate_limit: bool = True  # off lifts everything in this group
    token_operations_per_minute: int = 6_000
    address_operations_per_minute: int = 12_000
    address_work_seconds_per_minute: float = 45
    new_document_bytes_per_minute: int = 1_000_000
    registrations_per_hour: int = 120
    password_checks_per_minute: int = 30
    messages_per_minute: int = 20
    renames_per_day: int = 3
    max_open_lobbies: int = 20
    max_open_invitations: int = 50
    max_organized_tournaments: int = 5
    max_joined_tournaments: int = 20
    max_bot_matches: int = 50
    max_account_tokens: int = 100
    max_account_webhooks: int = 10
    webhook_host_requests_per_minute: int = 600
    max_sockets_per_address: int = 500
    max_subscriptions_per_address: int = 2_500

    max_subscriptions_per_socket: int = 200
    request_seconds: float = 30
    connection_init_seconds: float = 10
    keep_alive_seconds: float = 15
    stall_seconds: float = 60

    message_days: int = 30

    cors_origins: tuple[str, ...] = ("*",)
    trusted_proxies: Networks = ()
    webhook_allowed_networks: Networks = ()

    @classmethod
    def from_environment(cls, environment: Mapping[str, str]) -> Self:
        """The limits that the environment sets, with the default for any that is missing or blank.

        Raises `SetupError` for a value that cannot be read.
        """
        values = {}
        for field in fields(cls):
            setting = f"CIUB_{field.name.upper()}"
            if text := environment.get(setting, "").strip().strip("\"'"):
                read, expected = _READERS[field.type]
                try:
                    values[field.name] = read(text)
                except ValueError:
                    problem = f"{setting} must be {expected}, not {quoted(text, 200)}"
                    raise SetupError(problem) from None
        return cls(**values)


def _switch(text: str) -> bool:
    if text.lower() not in ("on", "true", "yes", "1", "off", "false", "no", "0"):
        raise ValueError(text)
    return text.lower() in ("on", "true", "yes", "1")


def _count(text: str) -> int:
    if not 1 <= int(text) <= 10**12:
        raise ValueError(text)
    return int(text)


def _seconds(text: str) -> float:
    if not (math.isfinite(float(text)) and 0 < float(text) <= 86_400):
        raise ValueError(text)
    return float(text)


def _origins(text: str) -> tuple[str, ...]:
    return tuple(map(_origin, _items(text)))


def _origin(text: str) -> str:
    """An origin as a browser sends it: in lower case, without a slash or a default port."""
    origin = text.lower().removesuffix("/")
    if not re.fullmatch(r"\*|[a-z][a-z0-9+.-]*://([a-z0-9_.-]+|\[[0-9a-f:]+\])(:\d+)?", origin):
        raise ValueError(text)
    return re.sub(r"^(http://.+):80$|^(https://.+):443$", r"\1\2", origin)


def _networks(text: str) -> Networks:
    return tuple(ip_network(item, strict=False) for item in _items(text))


def _items(text: str) -> list[str]:
    return text.replace(",", " ").split()


_READERS: Final[dict[object, tuple[Callable[[str], Any], str]]] = {
    bool: (_switch, "on or off"),
    int: (_count, "a whole number from 1 to 1000000000000"),
    float: (_seconds, "a number of seconds above 0, up to 86400"),
    tuple[str, ...]: (_origins, "* or a list of origins such as https://example.com"),
    Networks: (_networks, "a list of addresses or networks such as 10.0.0.0/8"),
}
