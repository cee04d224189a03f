"""Subscriptions to all of a player's matches."""

from collections.abc import AsyncGenerator
from contextlib import aclosing

import strawberry
from strawberry import field

from api.common.context import Info
from api.common.enums import publish_enum
from api.common.fields import subscription
from api.matches.match import Match
from api.usecases.news import NewsKind, follow_news
from api.usecases.own_matches import follow_own_matches

publish_enum(
    NewsKind,
    "What a notification is about. More kinds may be added.",
    name="NotificationKind",
    MATCH_STARTED="A match of the caller's is in play.",
    YOUR_TURN="The caller is on turn. It comes once a turn.",
    MATCH_ENDED="It was finished or cancelled. If it never started, those who were invited "
    "to it hear of that too, and whoever invited them.",
    REMOVED="The host removed the caller from a lobby.",
    REMATCH_OFFERED="`match` is a rematch that waits for the caller to join.",
    INVITED="A seat at `match` is reserved for the caller, who can join or decline.",
    WITHDRAWN="The caller ran out of time at `match` without a move, and so is out of its "
    "tournament. `joinTournament` brings them back.",
)


@strawberry.type(description="News of one of the caller's matches.")
class Notification:
    kind: NewsKind = field(description="What happened.")
    match: Match = field(description="The match, as it is when this is sent.")
    seat: int | None = field(description="The caller's seat there, if any.")


@strawberry.type
class NotificationSubscriptions:
    @subscription(
        "News of all of the caller's matches. It begins with MATCH_STARTED for each that is in "
        "play, YOUR_TURN for each that waits for the caller, INVITED for each open invitation, "
        "and WITHDRAWN for each tournament that they can still return to. It needs a token."
    )
    async def my_notifications(self, info: Info) -> AsyncGenerator[Notification, None]:
        async with aclosing(
            follow_news(info.context.services, await info.context.caller())
        ) as news:
            async for kind, match, seat in news:
                yield Notification(kind=kind, match=Match(state=match), seat=seat)

    @subscription(
        "Each match that the caller is in, is offered, or has arranged: now, and again when its "
        "status, its players, its turn or its deadline changes. It needs a token."
    )
    async def my_match_updates(self, info: Info) -> AsyncGenerator[Match, None]:
        caller = await info.context.caller()
        async with aclosing(follow_own_matches(info.context.services, caller)) as changes:
            async for _, match in changes:
                yield Match(state=match)
