"""The feed of all events, which a reader can resume from a cursor."""

from collections.abc import AsyncGenerator
from contextlib import aclosing
from typing import Annotated, Final

import strawberry
from strawberry import UNSET, argument, field

from api.common.context import Info
from api.common.fields import given, resolver, subscription
from api.common.paging import Connection, Page, PageInfo, check_page_size
from api.matches.event_mapping import event_of
from api.matches.event_pages import MAX_EVENTS, EventType
from api.matches.events import MatchEvent
from api.matches.match import Match
from infra.cursors import decode_cursor, encode_cursor
from infra.matches.feed_reader import Place
from projections.event_feed import FedEvent, Types

_KIND: Final = "events"

AfterEvent = Annotated[
    str | None,
    argument(description="The last cursor that you have. By default, the archive's horizon."),
]
OfTypes = Annotated[list[EventType] | None, argument(description="Only events of these types.")]


@strawberry.type(description="An event of a listed match, with its place in the log.")
class LoggedEvent:
    cursor: str = field(
        description="Pass it as `after`, at any replica, until the archive's horizon passes it."
    )
    match: Match = field(description="As it was when the event was read, which may be later.")
    event: MatchEvent = field(description="What happened.")


@strawberry.type(
    description="A page of the feed of events. It can be short or empty before the last, and its "
    "`endCursor` is never null."
)
class LoggedEventConnection(Connection[LoggedEvent]):
    pass


@strawberry.type
class FeedQueries:
    @resolver("The events of all listed matches, in the order of their commits.")
    async def events(
        self,
        info: Info,
        first: Annotated[int, argument(description=f"At most so many: 0 to {MAX_EVENTS}.")] = 100,
        after: AfterEvent = UNSET,
        types: OfTypes = UNSET,
    ) -> LoggedEventConnection:
        check_page_size(first, MAX_EVENTS)
        feed = info.context.services.views.events
        events, end, has_more = await feed.page(_place(after), _classes(types), first)
        nodes = list(map(_logged, events))
        cursors = [node.cursor for node in nodes]
        page_info = PageInfo(
            has_next_page=has_more,
            has_previous_page=bool(after),
            start_cursor=cursors[0] if cursors else None,
            end_cursor=encode_cursor(_KIND, end),
        )
        return LoggedEventConnection.of(Page(nodes, cursors, page_info), lambda node: node)


@strawberry.type
class FeedSubscriptions:
    @subscription(
        "Every event of every listed match after `after`: stored ones, then live ones. "
        "In the order of their commits, once each."
    )
    async def events(
        self,
        info: Info,
        after: AfterEvent = UNSET,
        types: OfTypes = UNSET,
        live_only: Annotated[
            bool, argument(description="Without `after`, leave out the events so far.")
        ] = False,
    ) -> AsyncGenerator[LoggedEvent, None]:
        feed, place = info.context.services.views.events, _place(after)
        if place is None and live_only:
            place = await feed.head()
        async with aclosing(feed.follow(place, _classes(types))) as events:
            async for each in events:
                yield info.context.shared((each.place, each.match.head), _logged, each)


def _place(cursor: str | None) -> Place | None:
    return decode_cursor(_KIND, given(cursor), Place)


def _classes(types: list[EventType] | None) -> Types:
    wanted = given(types)
    return None if wanted is None else frozenset(each.value for each in wanted)


def _logged(fed: FedEvent) -> LoggedEvent:
    return LoggedEvent(
        cursor=encode_cursor(_KIND, fed.place),
        match=Match(state=fed.match),
        event=event_of(fed.entry, fed.match),
    )
