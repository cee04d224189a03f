"""The one place that puts the program together."""

import asyncio
import hashlib
from collections.abc import AsyncIterator, Coroutine
from contextlib import AsyncExitStack, asynccontextmanager
from datetime import timedelta
from importlib.metadata import version
from typing import Any, TypeAlias

from api.limits.rates import RateLimiter
from api.limits.read_queue import ReadQueue
from api.services import Services
from ciub.settings import Settings
from ciub.workers.bot_runner import BotRunner
from ciub.workers.clock_keeper import ClockKeeper
from ciub.workers.housekeeper import Housekeeper
from ciub.workers.ratings_keeper import RatingsKeeper
from ciub.workers.tournament_director import TournamentDirector
from ciub.workers.webhook_news import WebhookNews
from ciub.workers.webhook_sender import WebhookSender
from infra.accounts.accounts import Accounts
from infra.cluster.heartbeat import Heartbeat
from infra.cluster.presence import Presence
from infra.cluster.publisher import Wakeups
from infra.cluster.redis_link import RedisLink
from infra.cluster.relay import relay
from infra.cluster.roster import Job, Roster
from infra.concurrency.feeds import Feeds
from infra.concurrency.locks import Locks
from infra.event_log.group_commit import GroupCommit
from infra.event_log.losses import Losses
from infra.live.formats import readable_formats
from infra.matches.command_path import CommandPath
from infra.matches.log_poll import LogWatch
from infra.matches.match_cache import MatchCache
from infra.matches.match_secrets import MatchSecrets
from infra.moderation.moderation import Moderation
from infra.moderation.reports import Reports
from infra.oauth.apps import Apps
from infra.proofs.keyring import Keyring
from infra.proofs.signer import Notary
from infra.proofs.tree_builder import TreeGrowth
from infra.scheduling.heavy_lane import HeavyLane
from infra.scheduling.loop_scheduler import LoopScheduler
from infra.scheduling.pacing import pace_subtasks
from infra.social.blocks import Blocks
from infra.social.chat import Chat
from infra.store import Store
from infra.tournaments.tournaments import Tournaments
from infra.uptime.pending_moves import MoveLane
from infra.visibility import Visibility
from infra.webhooks.webhooks import Webhooks
from projections.catalog import PROJECTIONS
from projections.match_facts import MatchFacts
from projections.player_matches import PlayerMatches
from projections.projector import Projector
from projections.ratings.corrections import Corrections
from projections.tournaments.reader import TournamentReader
from projections.tournaments.rows import project

_Job: TypeAlias = Coroutine[Any, Any, None]


@asynccontextmanager
async def running(
    settings: Settings, store: Store, *, serves: bool = True
) -> AsyncIterator[Services]:
    """Builds the services, and runs their background work for as long as the block lasts.

    Only a process that `serves` the API counts as the service being up, for the turn clocks.
    """
    async with AsyncExitStack() as resources:
        redis = RedisLink(settings.redis_url)
        resources.push_async_callback(redis.close)
        wakeups = Wakeups()
        writer = GroupCommit(store.log, after_batch=wakeups.announce)
        resources.push_async_callback(writer.close)
        losses = Losses(store)
        matches = MatchCache(store, wakeups, losses)
        watch = LogWatch(store, matches, losses)
        accounts = Accounts(store.database)
        feeds = Feeds()
        losses.listeners += [accounts.drop_caches, feeds.forget]
        secrets = MatchSecrets(store.database)
        projector = Projector(store, PROJECTIONS)
        projector.create_tables()
        scheduler = LoopScheduler(is_limiting=settings.limits.rate_limit)
        pace_subtasks(scheduler)
        move_lane, heavy_lane = MoveLane(store, writer), HeavyLane()
        resources.push_async_callback(heavy_lane.close)
        roster = Roster(store.database, _team() if settings.work else None)
        services = Services(
            store=store,
            redis=redis,
            wakeups=wakeups,
            losses=losses,
            roster=roster,
            heartbeat=Heartbeat(store, roster, move_lane if serves else None),
            matches=matches,
            secrets=secrets,
            visibility=Visibility(store, matches),
            commands=CommandPath(store, matches, secrets, writer),
            accounts=accounts,
            apps=Apps(store.database, accounts, settings.public_url),
            webhooks=Webhooks(store, wakeups),
            blocks=Blocks(store.database),
            chat=Chat(store.database, wakeups, settings.limits.message_days),
            moderation=Moderation(store.database),
            reports=Reports(store.database),
            tournaments=Tournaments(store, wakeups, project),
            tournament_reader=TournamentReader(store.database),
            notary=Notary(store, Keyring(store.database, settings.signing_key), watch, losses),
            tree=TreeGrowth(store),
            projector=projector,
            corrections=Corrections(store, projector),
            player_matches=PlayerMatches(store, matches, projector),
            presence=Presence(redis, store.database.clock),
            facts=MatchFacts(store, heavy_lane),
            scheduler=scheduler,
            move_lane=move_lane,
            heavy_lane=heavy_lane,
            reads=ReadQueue(settings.limits),
            feeds=feeds,
            locks=Locks(),
            limits=settings.limits,
            rates=RateLimiter(settings.limits, redis),
            lobby_idle_time=timedelta(seconds=settings.lobby_idle_seconds),
            public_url=settings.public_url,
        )
        if serves:
            services.notary.prepare()
        jobs = [watch.run(), *_jobs_of_every_process(services)]
        if serves or settings.work:
            jobs += [services.heartbeat.run()]
            resources.push_async_callback(services.heartbeat.sign_off)
        if serves:
            jobs += [services.presence.share(), move_lane.run()]
        if settings.work:
            own_lane = HeavyLane(gives_way=False)  # so that no reader delays a bot or a pairing
            resources.push_async_callback(own_lane.close)
            jobs += _jobs_of_a_worker(services, own_lane)
        await resources.enter_async_context(_in_the_background(jobs))
        yield services


def _jobs_of_every_process(services: Services) -> list[_Job]:
    store, wakeups, losses = services.store, services.wakeups, services.losses
    return [
        relay(services.redis, services.roster, wakeups, services.matches, losses),
        losses.restarting(lambda: wakeups.poll(store, losses.start_position)),
        losses.restarting(lambda: services.player_matches.run(wakeups, losses.start_position)),
    ]


def _jobs_of_a_worker(services: Services, lane: HeavyLane) -> list[_Job]:
    """A duty falls to one worker. Clocks and bots are shared out by match, and webhooks by loan."""
    wakeups, losses, roster = services.wakeups, services.losses, services.roster
    duties: dict[str, Job] = {
        "projections": lambda: services.projector.run(wakeups),
        "tree": lambda: services.tree.run(wakeups),
        "ratings": lambda: RatingsKeeper(services).run(),
        "housekeeping": lambda: Housekeeper(services).run(),
        "webhooks": lambda: losses.restarting(lambda: WebhookNews(services).run()),
        "tournaments": lambda: losses.restarting(lambda: TournamentDirector(services, lane).run()),
    }
    return [
        *(roster.on_duty(duty, job) for duty, job in duties.items()),
        roster.restarting(lambda: losses.restarting(lambda: BotRunner(services, lane).run())),
        losses.restarting(lambda: ClockKeeper(services).run()),
        WebhookSender(services).run(),
    ]


def _team() -> str:
    """This release's name on the roster. Workers with the same one can do each other's work."""
    projections = [f"{each.name}:{each.version}" for each in PROJECTIONS]
    abilities = " ".join(sorted([*readable_formats(), *projections]))
    return f"{version('ciub')} {hashlib.sha256(abilities.encode()).hexdigest()[:12]}"


@asynccontextmanager
async def _in_the_background(jobs: list[_Job]) -> AsyncIterator[None]:
    """Runs the jobs as tasks during the block, and cancels them at its end."""
    tasks = [asyncio.create_task(job) for job in jobs]
    try:
        yield
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.wait(tasks)
