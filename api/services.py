"""What use cases, resolvers, routes and workers can call on."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import NamedTuple

from api.limits.limits import Limits
from api.limits.rates import RateLimiter
from api.limits.read_queue import ReadQueue
from infra.accounts.accounts import Accounts
from infra.accounts.invites import Invites, Registration
from infra.cluster.heartbeat import Heartbeat
from infra.cluster.presence import Presence
from infra.cluster.publisher import Publisher
from infra.cluster.roster import Roster
from infra.concurrency.feeds import Feeds
from infra.concurrency.heavy_lane import HeavyLane
from infra.concurrency.locks import Locks
from infra.event_log.archiver import Archiver
from infra.event_log.losses import Losses
from infra.matches.command_path import CommandPath
from infra.matches.match_cache import MatchCache
from infra.matches.match_secrets import MatchSecrets
from infra.matches.wanted_opponents import WantedOpponents
from infra.moderation.moderation import Moderation
from infra.moderation.reports import Reports
from infra.oauth.apps import Apps
from infra.proofs.signer import Signer
from infra.proofs.tree_builder import TreeBuilder
from infra.social.announcement import Announcement
from infra.social.blocks import Blocks
from infra.social.chat import Chat
from infra.store import Store
from infra.tournaments.tournaments import Tournaments
from infra.uptime.pending_moves import PendingMoves
from infra.visibility import Visibility
from infra.webhooks.push_subscriptions import PushSubscriptions
from infra.webhooks.webhooks import Webhooks
from projections.amendment_feed import AmendmentFeed
from projections.corrections import Corrections
from projections.event_feed import EventFeed
from projections.match_facts import MatchFacts
from projections.player_matches import PlayerMatches
from projections.projector import Projector
from projections.tournaments.reader import TournamentReader


class Cluster(NamedTuple):
    """What this process knows of the others, and tells them."""

    publisher: Publisher
    losses: Losses
    roster: Roster
    heartbeat: Heartbeat
    presence: Presence


class Play(NamedTuple):
    """Reading and changing matches."""

    matches: MatchCache
    secrets: MatchSecrets
    wanted_opponents: WantedOpponents
    commands: CommandPath
    pending_moves: PendingMoves
    locks: Locks
    lobby_idle_time: timedelta


class Community(NamedTuple):
    """What players say to and about each other, and what moderators do about it."""

    blocks: Blocks
    chat: Chat
    moderation: Moderation
    reports: Reports


class Site(NamedTuple):
    """The server as a place: its name, who can join it, and what it tells everyone."""

    name: str
    registration: Registration
    invites: Invites
    announcement: Announcement


class Proofs(NamedTuple):
    """Signed statements, and the tree of results."""

    signer: Signer
    tree: TreeBuilder


class Views(NamedTuple):
    """What is derived from the logs, for reading."""

    projector: Projector
    corrections: Corrections
    player_matches: PlayerMatches
    tournaments: TournamentReader
    facts: MatchFacts
    feeds: Feeds
    events: EventFeed
    amendments: AmendmentFeed


class Load(NamedTuple):
    """Sharing the process's time between clients."""

    heavy_lane: HeavyLane
    reads: ReadQueue


@dataclass(frozen=True)
class Services:
    """The long-lived parts of one process. `ciub.wiring` puts them together."""

    store: Store
    archiver: Archiver
    cluster: Cluster
    play: Play
    tournaments: Tournaments
    accounts: Accounts
    apps: Apps
    webhooks: Webhooks
    push: PushSubscriptions
    community: Community
    site: Site
    proofs: Proofs
    views: Views
    visibility: Visibility
    load: Load
    limits: Limits
    rates: RateLimiter
    public_url: str  # empty if it is not set, so that an address built on it is a path

    def now(self) -> datetime:
        """The time that all replicas share."""
        return self.store.database.clock.now()
