"""What use cases, resolvers, routes and workers can call on."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from api.limits.limits import Limits
from api.limits.rates import RateLimiter
from api.limits.read_queue import ReadQueue
from infra.accounts.accounts import Accounts
from infra.cluster.heartbeat import Heartbeat
from infra.cluster.presence import Presence
from infra.cluster.publisher import Publisher
from infra.cluster.roster import Roster
from infra.concurrency.feeds import Feeds
from infra.concurrency.locks import Locks
from infra.event_log.losses import Losses
from infra.matches.command_path import CommandPath
from infra.matches.match_cache import MatchCache
from infra.matches.match_secrets import MatchSecrets
from infra.moderation.moderation import Moderation
from infra.moderation.reports import Reports
from infra.oauth.apps import Apps
from infra.proofs.signer import Notary
from infra.proofs.tree_builder import TreeGrowth
from infra.scheduling.heavy_lane import HeavyLane
from infra.scheduling.loop_scheduler import LoopScheduler
from infra.social.blocks import Blocks
from infra.social.chat import Chat
from infra.store import Store
from infra.tournaments.tournaments import Tournaments
from infra.uptime.pending_moves import PendingMoves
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
    publisher: Publisher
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
    pending_moves: PendingMoves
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
