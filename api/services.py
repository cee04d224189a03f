"""What resolvers and routes can call on. `ciub.wiring` puts it together."""

from dataclasses import dataclass

from api.limits.limits import Limits
from api.limits.rates import RateLimiter
from infra.accounts.accounts import Accounts
from infra.command_path import CommandPath
from infra.match_secrets import MatchSecrets
from infra.redis_link import RedisLink
from infra.store import Store
from infra.streams import Streams
from infra.wakeups import Wakeups
from projections.projector import Projector


@dataclass(frozen=True)
class Services:
    store: Store
    redis: RedisLink
    wakeups: Wakeups
    streams: Streams
    secrets: MatchSecrets
    commands: CommandPath
    accounts: Accounts
    projector: Projector
    limits: Limits
    rates: RateLimiter
