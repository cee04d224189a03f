"""What use cases, resolvers, routes and workers can call on."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from api.limits.limits import Limits
from api.limits.rates import RateLimiter
from api.limits.read_queue import ReadQueue
from infra.accounts.accounts import Accounts
from infra.concurrency.locks import Locks
from infra.live.feeds import Feeds
from infra.live.heartbeats import Heartbeat
from infra.live.losses import Losses
from infra.live.move_lane import MoveLane
from infra.live.presence import Presence
from infra.live.redis_link import RedisLink
from infra.live.roster import Roster
from infra.live.wakeups import Wakeups
from infra.matches.command_path import CommandPath
from infra.matches.match_cache import MatchCache
from infra.matches.match_secrets import MatchSecrets
from infra.moderation.moderation import Moderation
from infra.moderation.reports import Reports
from infra.oauth.apps import Apps
from infra.proofs.notary import Notary
from infra.proofs.tree_growth import TreeGrowth
from infra.scheduling.heavy_lane import HeavyLane
from infra.scheduling.loop_scheduler import LoopScheduler
from infra.social.blocks import Blocks
from infra.social.chat import Chat
from infra.store import Store
from infra.tournaments.tournaments import Tournaments
from infra.visibility import Visibility
from infra.webhooks.webhooks import Webhooks
from projections.match_facts import MatchFacts
from projections.player_matches import PlayerMatches
from projections.projector import Projector
from projections.ratings.corrections import Corrections
from projections.tournaments.reader import TournamentReader


@dataclass(frozen=True)
class Services:
    """The long-lived parts of one process. `ciub.wiring` puts them together."""

    store: Store
    redis: RedisLink
    wakeups: Wakeups
    losses: Losses
    roster: Roster
    heartbeat: Heartbeat
    matches: MatchCache
    secrets: MatchSecrets
    visibility: Visibility
    commands: CommandPath
    accounts: Accounts
    apps: Apps
    webhooks: Webhooks
    blocks: Blocks
    chat: Chat
    moderation: Moderation
    reports: Reports
    tournaments: Tournaments
    tournament_reader: TournamentReader
    notary: Notary
    tree: TreeGrowth
    projector: Projector
    corrections: Corrections
    player_matches: PlayerMatches
    presence: Presence
    facts: MatchFacts
    scheduler: LoopScheduler
    move_lane: MoveLane
    heavy_lane: HeavyLane
    reads: ReadQueue
    feeds: Feeds
    locks: Locks
    limits: Limits
    rates: RateLimiter
    lobby_idle_time: timedelta
    public_url: str  # empty if it is not set, so that an address built on it is a path

    def now(self) -> datetime:
        """The time that all replicas share."""
        return self.store.database.clock.now()
