"""The limits, each with a setting of its own."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self


@dataclass(frozen=True)
class Limits:
    rate_limit: bool = True  # off lifts the rates and the counts per account
    max_body_bytes: int = 100_000
    max_open_lobbies: int = 20
    keep_alive_seconds: float = 15

    @classmethod
    def from_environment(cls, environment: Mapping[str, str]) -> Self:
        return cls(rate_limit=environment.get("CIUB_RATE_LIMIT") != "off")
