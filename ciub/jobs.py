"""Every background job: where it runs, what wakes it, and what restarts it."""

from collections.abc import Iterator
from functools import partial
from typing import Final

from api.services import Services
from api.usecases import upkeep
from api.usecases.permissions import SERVER
from ciub.workers.bot_runner import BotRunner
from ciub.workers.clock_keeper import TICK_SECONDS, ClockKeeper
from ciub.workers.farming import farming_reactor
from ciub.workers.tournament_director import TournamentDirector
from ciub.workers.webhook_news import WebhookNews
from ciub.workers.webhook_sender import WebhookSender
from domain.game.events import MatchFinished
from infra.cluster.heartbeat import BEAT_SECONDS
from infra.cluster.presence import RENEW_SECONDS, Presence
from infra.cluster.publisher import Topic
from infra.cluster.relay import HAS_EVENTS, HAS_NEWS, Relay
from infra.concurrency.heavy_lane import HeavyLane
from infra.concurrency.jobs import Job, Runs
from infra.database import frozen_sessions
from infra.event_log.reactor import Reactor
from infra.matches.log_poll import LogPoll
from infra.tournaments import tournaments
from infra.webhooks import outbox
from projections.catalog import PROJECTIONS

POLL_SECONDS: Final = 0.5
IDLE_CHANNEL_SECONDS: Final = 30
SWEEP_SECONDS: Final = 3
REST_FACTOR: Final = 100  # a slow sweep runs less often

ALL, SERVERS = Runs.EVERYWHERE, Runs.ON_SERVERS
WORKERS, ONE = Runs.ON_EVERY_WORKER, Runs.ON_ONE_WORKER
LOSS: Final = (Topic.COMMITS_LOST,)


def all_jobs(
    services: Services, poll: LogPoll, relay: Relay | None, lane: HeavyLane, archive_days: int
) -> Iterator[Job]:
    """The table of jobs. Only workers use `lane`, so no reader delays a bot or a pairing."""
    clocks, bots = ClockKeeper(services), BotRunner(services, lane)
    director = TournamentDirector(services, lane)
    news, sender = WebhookNews(services), WebhookSender(services)
    keep_house = partial(upkeep.keep_house, services, SERVER)
    finish_changes = partial(upkeep.finish_account_changes, services, SERVER)
    recount = partial(upkeep.recount_after_a_lull, services, SERVER, lane)
    archive = partial(upkeep.archive_old_matches, services, SERVER, archive_days)

    yield Job("the poll of the log", poll.look, ALL, every=POLL_SECONDS)
    yield _reacting("players' matches", services.views.player_matches.reactor, ALL, pause=0.05)
    yield Job(
        "the heartbeat",
        services.cluster.heartbeat.beat,
        Runs.ON_SERVERS_AND_WORKERS,
        every=BEAT_SECONDS,
    )
    yield Job("settling moves", services.play.pending_moves.settle, SERVERS)

    if not (database := services.store.database).is_sqlite:
        end_frozen = partial(frozen_sessions.end_frozen_sessions, database)
        every = frozen_sessions.LOOK_SECONDS
        yield Job("frozen sessions", end_frozen, Runs.ON_SERVERS_AND_WORKERS, every=every)

    if relay:
        yield Job("listening to Redis", relay.subscriber.listen, ALL, every=1)
        yield Job("relaying events", relay.send_events, ALL, every=1, wakes_on=[HAS_EVENTS])
        yield Job("relaying news", relay.send_news, ALL, every=1, wakes_on=[HAS_NEWS], pause=0.1)
        yield Job("leaving channels", relay.unsubscribe_from_idle, ALL, every=IDLE_CHANNEL_SECONDS)
        yield Job(
            "presence",
            services.cluster.presence.share,
            SERVERS,
            every=RENEW_SECONDS / 2,
            wakes_on=[Presence],
            pause=0.1,
        )

    for kind in PROJECTIONS:
        advance = partial(services.views.projector.advance, kind)
        yield Job(
            f"projection {kind.name}", advance, ONE, every=2, wakes_on=kind.event_types, pause=0.1
        )
    yield Job(
        "the tree of results",
        services.proofs.tree.catch_up,
        ONE,
        every=5,
        wakes_on=[MatchFinished],
        pause=0.25,
    )
    yield Job("recounting", recount, ONE, every=1)
    yield Job("changes of accounts", finish_changes, ONE, every=SWEEP_SECONDS)
    yield _reacting("looking for farming", farming_reactor(services), ONE, pause=1)
    yield Job("scrubbing", services.accounts.scrubber.finish, ONE, every=SWEEP_SECONDS)
    yield Job("housekeeping", keep_house, ONE, every=SWEEP_SECONDS, rest_factor=REST_FACTOR)
    yield Job(
        "archiving",
        archive,
        ONE,
        every=SWEEP_SECONDS,
        restarts_on=LOSS,
        on_stop=services.archiver.forget,
    )

    # Each worker takes the matches that the roster gives it.
    yield Job(
        "clocks", clocks.tick, WORKERS, every=TICK_SECONDS, restarts_on=LOSS, on_stop=clocks.forget
    )
    yield Job("bots", bots.play, WORKERS, restarts_on=[*LOSS, Topic.WORKERS_CHANGED])

    yield _reacting("tournaments' results", director.reactor, ONE)
    yield Job(
        "directing tournaments",
        director.take_steps,
        ONE,
        every=1,
        wakes_on=[tournaments.HINT],
        restarts_on=LOSS,
    )
    yield Job(
        "sweeping tournaments",
        director.sweep,
        ONE,
        every=SWEEP_SECONDS,
        rest_factor=REST_FACTOR,
        restarts_on=LOSS,
    )

    yield _reacting("news for webhooks", news.reactor, ONE)._replace(on_stop=news.forget)
    yield Job(
        "webhooks",
        sender.exchange,
        WORKERS,
        every=1,
        wakes_on=[outbox.HINT],
        pause=0.2,
        on_stop=sender.stop,
    )
    yield Job("tidying webhooks", services.webhooks.outbox.tidy, ONE, every=30)


def _reacting(name: str, reactor: Reactor, runs: Runs, pause: float = 0.25) -> Job:
    return Job(
        name,
        reactor.catch_up,
        runs,
        every=2,
        wakes_on=reactor.types,
        pause=pause,
        restarts_on=LOSS,
        on_stop=reactor.forget,
    )
