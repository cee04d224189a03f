"""Which seats are connected."""

import asyncio
import time
from collections.abc import AsyncGenerator, AsyncIterator, Collection
from contextlib import aclosing, asynccontextmanager
from functools import partial
from typing import Final

import strawberry
from strawberry import field

from api.common.context import Info
from api.common.fields import subscription
from api.services import Services
from domain.match.state import Match
from domain.reasons import Reason
from domain.refusals import Refused
from infra.cluster.presence import PlayerAtMatch
from infra.ids import parse_match_id
from infra.matches.match_stream import MatchStream
from projections.boards import Boards

LOOK_SECONDS: Final = 0.5
BATCH: Final = 25
REST_FACTOR: Final = 10


@strawberry.type(description="Who is at a match's table just now.")
class Presence:
    connected_seats: list[int] = field(description="As `Match.connectedSeats`.")


@asynccontextmanager
async def attending(info: Info, id: str) -> AsyncIterator[MatchStream]:
    """Yields the match's stream, and counts the caller as connected to it during the block.

    Raises `Refused` if there is no such match.
    """
    services, match_id = info.context.services, parse_match_id(id)
    boards = services.views.projector[Boards]
    stream = await boards.stream(match_id, services.play.matches) if match_id else None
    if stream is None or stream.match is None:
        raise Refused(Reason.UNKNOWN_MATCH_ID, id=id)
    viewer = await info.context.viewer()
    # Someone who watches a lobby may yet take a seat.
    if viewer and (stream.match.started_at is None or viewer.player_id in stream.match.players):
        with services.cluster.presence.connection(PlayerAtMatch(viewer.player_id, stream.id)):
            yield stream
    else:
        yield stream


async def connected_seats(services: Services, match: Match) -> list[int]:
    """The seats of the connected players, and those of the server's bots."""
    present = {each.player for each in await services.cluster.presence.connected(_people(match))}
    here = (each.player for each in match.participants if each.bot or each.player in present)
    return [seat for seat in map(match.seat_of, here) if seat is not None]


@strawberry.type
class PresenceSubscriptions:
    @subscription("Which seats are connected now, then again after each change.")
    async def match_presence(
        self, info: Info, match_id: strawberry.ID
    ) -> AsyncGenerator[Presence, None]:
        services = info.context.services
        async with attending(info, match_id) as stream:
            read = partial(_connected_now, services, stream)
            feed = services.views.feeds.follow(
                "presence", partial(_changes, services), stream, read
            )
            async with aclosing(feed) as changes:
                async for seats in changes:
                    yield Presence(connected_seats=seats)


async def _connected_now(services: Services, stream: MatchStream) -> list[int]:
    stream.check_usable()
    if stream.is_behind:
        await stream.catch_up()
    assert stream.match is not None
    return await connected_seats(services, stream.match)


async def _changes(
    services: Services, streams: Collection[MatchStream]
) -> AsyncGenerator[MatchStream, None]:
    """Looks at all followed matches in batches, and rests for far longer than that takes."""
    seen: dict[MatchStream, object] = {}
    set_aside = services.store.log.set_aside
    while True:
        began, earlier, seen = time.thread_time(), seen, {}
        tables = [(stream, _people(stream.match)) for stream in streams if stream.match]
        for start in range(0, len(tables), BATCH):
            batch = tables[start : start + BATCH]
            present = await services.cluster.presence.connected(
                [each for _, people in batch for each in people]
            )
            for stream, people in batch:
                seats = stream.match and stream.match.players
                seen[stream] = seats, present.intersection(people), stream.id in set_aside
                if stream.is_behind or seen[stream] != earlier.get(stream):
                    yield stream
            await asyncio.sleep(0)
        await asyncio.sleep(max(LOOK_SECONDS, REST_FACTOR * (time.thread_time() - began)))


def _people(match: Match) -> list[PlayerAtMatch]:
    return [PlayerAtMatch(each.player, match.id) for each in match.participants if not each.bot]
