"""Finding which lists of lobbies a change can concern, so that the others are left asleep."""

import asyncio
from collections.abc import AsyncGenerator, Collection
from contextlib import aclosing
from functools import partial
from typing import Final, NamedTuple

from api.services import Services
from infra.concurrency.feeds import ticks
from infra.event_log.follower import Follower
from projections.lobbies import Lobbies, LobbyCriteria

MOST_EVENTS: Final = 200  # after more, every list is taken to have changed
COMPARED_AT_A_TIME: Final = 500


class LobbyList(NamedTuple):
    """A first page of lobbies that someone follows."""

    criteria: LobbyCriteria
    first: int


async def changed_lists(
    services: Services, lists: Collection[LobbyList]
) -> AsyncGenerator[LobbyList, None]:
    """The `Changes` of the lists of lobbies."""
    database, log = services.store
    follower = Follower(log, Lobbies.event_types, MOST_EVENTS)
    position, set_aside, compared = await database.in_reader(log.head), None, 0
    async with aclosing(ticks(services.cluster.publisher, Lobbies.event_types)) as each_tick:
        async for _ in each_tick:
            rows, _, position = batch = await database.in_reader(partial(follower.read, position))
            is_all = batch.has_more or set_aside != log.set_aside.ids
            set_aside = log.set_aside.ids
            changed = (
                []
                if is_all
                else await services.play.matches.readable({row.match_id for _, row in rows})
            )
            terms = {match.options for match in changed if not match.options.private}
            for each in list(lists) if is_all or terms else ():
                if is_all or any(map(each.criteria.can_fit, terms)):
                    yield each
                if (compared := compared + len(terms)) > COMPARED_AT_A_TIME:
                    compared = 0
                    await asyncio.sleep(0)
