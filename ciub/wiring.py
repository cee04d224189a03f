"""The one place that puts the program together."""

from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from datetime import timedelta

from api.limits.rates import RateLimiter
from api.limits.read_queue import ReadQueue
from api.services import Cluster, Community, Load, Play, Proofs, Services, Site, Views
from ciub.jobs import all_jobs
from ciub.settings import Settings
from infra.accounts.accounts import Accounts
from infra.accounts.invites import Invites, Registration
from infra.cluster.heartbeat import Heartbeat
from infra.cluster.presence import Presence
from infra.cluster.publisher import Publisher, Topic
from infra.cluster.redis_link import RedisLink
from infra.cluster.relay import Relay
from infra.cluster.roster import Roster
from infra.concurrency.feeds import Feeds
from infra.concurrency.heavy_lane import HeavyLane
from infra.concurrency.jobs import JobRunner
from infra.concurrency.locks import Locks
from infra.event_log.archiver import Archiver
from infra.event_log.group_commit import GroupCommit
from infra.event_log.losses import Losses
from infra.matches.command_path import CommandPath
from infra.matches.log_poll import LogPoll
from infra.matches.match_cache import MatchCache
from infra.matches.match_secrets import MatchSecrets
from infra.matches.wanted_opponents import WantedOpponents
from infra.moderation.moderation import Moderation
from infra.moderation.reports import Reports
from infra.oauth.apps import Apps
from infra.proofs.keyring import Keyring
from infra.proofs.log_ids import log_ids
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
from projections.boards import Boards
from projections.catalog import PROJECTIONS
from projections.corrections import Corrections
from projections.event_feed import EventFeed
from projections.match_facts import MatchFacts
from projections.player_matches import PlayerMatches
from projections.projector import Projector
from projections.tournaments.reader import TournamentReader
from projections.tournaments.rows import project


@asynccontextmanager
async def running(
    settings: Settings, store: Store, *, serves: bool = True
) -> AsyncIterator[Services]:
    """Builds the services, and runs their background work for as long as the block lasts.

    Only a process that `serves` the API counts as the service being up, for the turn clocks.
    """
    async with AsyncExitStack() as resources:
        installation = log_ids(store.database)[0].id if settings.redis_url else ""
        redis = RedisLink(settings.redis_url, installation)
        resources.push_async_callback(redis.close)
        publisher = Publisher()
        writer = GroupCommit(store.log, after_batch=publisher.publish_commit)
        resources.push_async_callback(writer.close)
        losses = Losses(store, publisher)
        matches = MatchCache(store, publisher, losses)
        poll = LogPoll(store, publisher, matches, losses)
        accounts, feeds = Accounts(store.database), Feeds()
        publisher.subscribe(Topic.COMMITS_LOST, accounts.drop_caches)
        publisher.subscribe(Topic.COMMITS_LOST, feeds.forget)
        secrets = MatchSecrets(store.database)
        projector = Projector(store, PROJECTIONS)
        projector.create_tables()
        pending_moves, heavy_lane = PendingMoves(store, writer), HeavyLane()
        resources.push_async_callback(heavy_lane.close)
        roster = Roster(store.database, publisher, is_worker=settings.work)
        visibility = Visibility(store, accounts, is_members_only=settings.members_only)
        services = Services(
            store=store,
            archiver=Archiver(store),
            cluster=Cluster(
                publisher=publisher,
                losses=losses,
                roster=roster,
                heartbeat=Heartbeat(store, roster, pending_moves if serves else None),
                presence=Presence(redis, publisher, store.database.clock, roster),
            ),
            play=Play(
                matches=matches,
                secrets=secrets,
                wanted_opponents=WantedOpponents(store.database),
                commands=CommandPath(store, matches, secrets, writer),
                pending_moves=pending_moves,
                locks=Locks(),
                lobby_idle_time=timedelta(seconds=settings.lobby_idle_seconds),
            ),
            tournaments=Tournaments(store, publisher, project),
            accounts=accounts,
            apps=Apps(store.database, accounts, settings.public_url),
            webhooks=Webhooks(store, publisher),
            push=PushSubscriptions(store),
            community=Community(
                blocks=Blocks(store.database),
                chat=Chat(store.database, publisher, settings.limits.message_days),
                moderation=Moderation(store.database),
                reports=Reports(store.database),
            ),
            site=Site(
                name=settings.server_name,
                registration=settings.registration
                or (Registration.INVITE if settings.members_only else Registration.OPEN),
                invites=Invites(store.database),
                announcement=Announcement(store.database, publisher),
            ),
            proofs=Proofs(
                signer=Signer(store, Keyring(store.database, settings.signing_key), poll, losses),
                tree=TreeBuilder(store),
            ),
            views=Views(
                projector=projector,
                corrections=Corrections(store, projector),
                player_matches=PlayerMatches(store, publisher, losses, projector),
                tournaments=TournamentReader(store.database),
                facts=MatchFacts(store, heavy_lane),
                feeds=feeds,
                events=EventFeed(store, publisher, feeds, projector[Boards], matches),
                amendments=AmendmentFeed(store.database, feeds, matches, visibility),
            ),
            visibility=visibility,
            load=Load(heavy_lane, ReadQueue(settings.limits)),
            limits=settings.limits,
            rates=RateLimiter(settings.limits, redis),
            public_url=settings.public_url,
        )
        if serves:
            services.proofs.signer.prepare()
        if serves or settings.work:
            resources.push_async_callback(services.cluster.heartbeat.sign_off)
        relay = (
            Relay(redis.client, redis, roster, publisher, matches, losses) if redis.client else None
        )
        workers_lane = HeavyLane(gives_way=False)
        resources.push_async_callback(workers_lane.close)
        jobs = all_jobs(services, poll, relay, workers_lane, settings.archive_after_days)
        runner = JobRunner(publisher, roster, serves=serves, works=settings.work)
        async with runner.running(jobs):
            yield services
