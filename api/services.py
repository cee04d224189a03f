"""What resolvers and routes can call on. `ciub.wiring` puts it together."""

from dataclasses import dataclass

from api.limits.limits import Limits
from api.limits.rates import RateLimiter
from infra.accounts.accounts import Accounts
from infra.adviser import Adviser
from infra.command_path import CommandPath
from infra.feeds import Feeds
from infra.locks import Locks
from infra.match_secrets import MatchSecrets
from infra.presence import Presence
from infra.redis_link import RedisLink
from infra.store import Store
from infra.streams import Streams
from infra.wakeups import Wakeups
from projections.projector import Projector
from projections.seatings import Seatings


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
    seatings: Seatings
    presence: Presence
    adviser: Adviser
    feeds: Feeds
    locks: Locks
    limits: Limits
    rates: RateLimiter
