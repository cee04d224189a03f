"""Deleting and archiving what is old, and finishing what others began. All is safe to repeat."""

import asyncio
import time
from collections.abc import Callable
from datetime import timedelta
from functools import partial
from typing import Final

from api.services import Services
from api.usecases.absence import end_abandoned_searches
from api.usecases.account_changes import apply_account_changes
from api.usecases.moderation import finish_pending_acts
from api.usecases.permissions import Caller, Role, requires
from api.usecases.withdrawal import expel
from infra.accounts.request_secrets import delete_expired_secrets
from infra.concurrency.heavy_lane import HeavyLane
from infra.social.amendments import delete_old_amendments
from projections.active_matches import ActiveMatches
from projections.corrections import RECOUNTED
from projections.lobbies import Lobbies
from projections.tournaments.backlog import Backlog

LULL_SECONDS: Final = 1.0
LONGEST_DELAY_SECONDS: Final = 30.0
ARCHIVE_REST_FACTOR: Final = 15  # so that a backlog takes a sixteenth of the time
LEAST_ARCHIVE_AGE: Final = timedelta(seconds=10)  # for the feed's followers to get the ending


@requires(Role.SERVER)
async def keep_house(services: Services, caller: Caller) -> None:
    """Finishes bans and acts that were cut short, and deletes what has expired."""
    database = services.store.database
    # Another replica trusts a token for a moment after a ban, and may have seated its player.
    seated = await services.views.projector[ActiveMatches].seated_though_closed()
    for player in {*seated, *await Backlog(database).involved_though_closed()}:
        await expel(services, player)
    await finish_pending_acts(services, caller)
    if asked := await services.play.wanted_opponents.old_matches():
        lobbies = await services.views.projector.up_to_date(Lobbies)
        waiting = await lobbies.open_among(asked)
        await services.play.wanted_opponents.forget(asked - waiting)
        await end_abandoned_searches(services, waiting)
    await delete_old_amendments(database)
    await delete_expired_secrets(database)
    await services.apps.delete_expired()
    await services.webhooks.remove_ended()
    await services.community.chat.delete_expired()


@requires(Role.SERVER)
async def finish_account_changes(services: Services, caller: Caller) -> None:
    """Applies the bans and erasures that a crash has kept from leaderboards and tournaments."""
    await apply_account_changes(services)


@requires(Role.SERVER)
async def recount_after_a_lull(services: Services, caller: Caller, lane: HeavyLane) -> None:
    """Makes the figures honour every void. It waits for a pause, so many cost one recount."""
    if not await services.views.corrections.outdated():
        return
    give_up_at = time.monotonic() + LONGEST_DELAY_SECONDS
    earlier, last = None, await services.community.moderation.last_position()
    while last != earlier and time.monotonic() < give_up_at:
        await asyncio.sleep(LULL_SECONDS)
        earlier, last = last, await services.community.moderation.last_position()
    await services.views.corrections.recount(lane)


@requires(Role.OPERATOR)
async def recount_now(services: Services, caller: Caller, on_start: Callable[[], None]) -> bool:
    """Makes the figures honour every void. False if they did already."""
    corrections = services.views.corrections
    if is_needed := bool(await corrections.outdated()):
        on_start()
    for kind in RECOUNTED:
        await services.views.projector.up_to_date(kind)
    while await corrections.outdated():
        await corrections.recount(services.load.heavy_lane)
    return is_needed


@requires(Role.SERVER)
async def archive_old_matches(services: Services, caller: Caller, days: int) -> None:
    """Archives the matches that ended that long ago, slowly enough that play does not suffer."""
    age = max(timedelta(days=days), LEAST_ARCHIVE_AGE)
    await _archive(services, age, ARCHIVE_REST_FACTOR, lambda _: None)


@requires(Role.OPERATOR)
async def archive_now(
    services: Services, caller: Caller, days: int, on_position: Callable[[int], object]
) -> int:
    """Archives the matches that ended that long ago, and returns how many."""
    rest_factor = 0.5 if services.store.database.is_sqlite else 0  # moves need the same lock
    return await _archive(services, timedelta(days=days), rest_factor, on_position)


async def _archive(
    services: Services, age: timedelta, rest_factor: float, on_position: Callable[[int], object]
) -> int:
    count, step = 0, partial(services.archiver.step, services.now() - age)
    while True:
        began = time.monotonic()
        is_archived, has_more = await services.store.database.in_writer(step)
        count += is_archived
        if not has_more:
            return count
        on_position(services.archiver.position)
        await asyncio.sleep(rest_factor * (time.monotonic() - began))
