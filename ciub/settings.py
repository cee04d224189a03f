"""What an operator can choose for a running program."""

from dataclasses import dataclass, field
from enum import StrEnum

from joserfc.jwk import OKPKey

from api.limits.limits import Limits
from infra.accounts.invites import Registration


class ExecutorName(StrEnum):
    """Which engine executes GraphQL."""

    FAST = "fast"
    STRAWBERRY = "strawberry"


@dataclass(frozen=True)
class Settings:
    """The settings of one process, from its flags and its environment."""

    database_url: str = field(repr=False)
    redis_url: str | None = field(default=None, repr=False)
    host: str = "127.0.0.1"
    port: int | None = 8000  # a worker needs none
    metrics_port: int | None = None
    workers: int = 1  # processes that serve on that port
    public_url: str = ""  # where clients reach the server, without a slash at the end
    server_name: str = "ciúb"
    members_only: bool = False
    registration: Registration | None = None  # by default, by invitation if it is for members only
    signing_key: OKPKey | None = field(default=None, repr=False)  # or else the database's
    work: bool = True  # whether this process also runs the background work
    lobby_idle_seconds: int = 60 * 60
    archive_after_days: int = 7
    shutdown_delay_seconds: int = 0
    executor: ExecutorName = ExecutorName.FAST
    tracing: bool = False
    limits: Limits = field(default_factory=Limits)
