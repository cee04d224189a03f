"""Talking at a table. Those who sit there can write, and read what was said since they came."""

import sys
from collections.abc import AsyncGenerator
from contextlib import aclosing
from datetime import timedelta
from functools import partial
from typing import Final

from api.services import Services
from api.usecases.finding import find_match
from api.usecases.permissions import Caller, Role, requires
from domain.match.events import PlayerJoined, PlayerLeft
from domain.match.ids import MatchId, PlayerId
from domain.match.request import check_request_id
from domain.match.state import Match
from domain.reasons import Reason
from domain.refusals import Refused
from domain.user_text import tidy_line
from infra.database.microseconds import to_microseconds
from infra.ids import parse_id
from infra.social.chat import Message

MAX_MESSAGE_LENGTH: Final = 500
OPEN_AFTER_THE_END: Final = timedelta(days=1)
LIVE_PAGE: Final = 10


@requires(Role.PLAYER)
async def send_message(
    services: Services, caller: Caller, match_id: MatchId, text: str, request_id: str | None
) -> Message:
    """Says something to the others at a table."""
    check_request_id(request_id)
    if not (text := tidy_line(text, "message", MAX_MESSAGE_LENGTH)):
        raise Refused(Reason.EMPTY_MESSAGE)
    match = await require_seat(services, caller, match_id)
    if match.has_ended and services.now() > match.updated_at + OPEN_AFTER_THE_END:
        raise Refused(Reason.CHAT_CLOSED)
    await services.rates.admit_message(caller.id)
    return await services.community.chat.send(caller.token_holder, match_id, text, request_id)


@requires(Role.READER)
async def follow_messages(
    services: Services, caller: Caller, match_id: MatchId, after: int
) -> AsyncGenerator[Message, None]:
    """Yields a table's messages after a time: the stored ones, and then each new one."""
    chat = services.community.chat
    await require_seat(services, caller, match_id)
    feed = services.views.feeds.follow(
        "messages", chat.changes, match_id, partial(chat.last_sent, match_id)
    )
    async with aclosing(feed) as news:
        async for last in news:
            while after < last and (page := await chat.page(match_id, caller.id, LIVE_PAGE, after)):
                await require_seat(services, caller, match_id)  # one may have left a lobby
                since = await seated_after(services, match_id, caller.id)
                for message in page:
                    if message.sent > since:
                        yield message
                after = max(page[-1].sent, since)


async def seated_after(services: Services, match_id: MatchId, player: PlayerId) -> int:
    """The last microsecond before a player of this table sat down."""
    return (await last_stay(services, match_id, player, sys.maxsize))[0]


async def last_stay(
    services: Services, match_id: MatchId, player: PlayerId, until: int
) -> tuple[int, int]:
    """The microseconds after which and up to which a player last sat at a table, as of a time."""
    database, log = services.store
    read = partial(log.entries_of_types, [match_id], [PlayerJoined, PlayerLeft])
    stay = until, until
    for entry in (await database.in_reader(read))[match_id]:
        event, at = entry.event, to_microseconds(entry.at)
        if isinstance(event, PlayerJoined | PlayerLeft) and event.player == player and at <= until:
            stay = (at - 1, until) if isinstance(event, PlayerJoined) else (stay[0], at)
    return stay


async def require_seat(services: Services, caller: Caller, match_id: MatchId) -> Match:
    """The match as it is now. Raises `Refused` unless the caller sits at it."""
    match = await find_match(services, match_id)
    if caller.id not in match.players:
        raise Refused(Reason.NOT_AT_TABLE)
    return match


async def find_message(services: Services, message_id: str) -> Message:
    """Raises `Refused` if there is none with this id."""
    for message in (await services.community.chat.find([parse_id(message_id) or ""])).values():
        return message
    raise Refused(Reason.NO_SUCH_MESSAGE, id=message_id)
