"""Lists of matches that have not ended: the open lobbies, and the caller's own."""

from collections.abc import AsyncGenerator, Callable, Sequence
from contextlib import aclosing
from functools import partial
from typing import Annotated, NamedTuple

import strawberry
from strawberry import argument

from api.common.context import Info
from api.common.fields import given, optional, resolver, subscription
from api.common.paging import (
    After,
    Count,
    First,
    PageInfo,
    check_page_size,
    decode_cursor,
    encode_cursor,
)
from api.game.enums import GameLength, MatchStatus, RuleSet
from api.matches.lobby_changes import LobbyList, changed_lists
from api.matches.match import Match, MatchConnection
from api.services import Services
from api.usecases.own_matches import list_active_matches
from domain.match import state
from projections.active_matches import ListedMatch
from projections.lobbies import Lobbies, LobbyCriteria


@strawberry.input(description="What a lobby must be like. A field left out allows anything.")
class LobbyFilter:
    rules: RuleSet | None = optional("The rule set.")
    length: GameLength | None = optional("The length of the game.")
    max_players: int | None = optional("The number of seats.")
    auto_start: bool | None = optional("Whether it starts by itself when full.")
    rated: bool | None = optional("Whether the result changes ratings.")
    has_free_seat: bool | None = optional("Whether a seat is free.")
    has_bots: bool | None = optional("Whether a bot of the server's sits at it.")
    min_turn_seconds: int | None = optional("At least this much time for each turn.")
    max_turn_seconds: int | None = optional("At most this much time for each turn.")


Filter = Annotated[LobbyFilter | None, argument(description="Only lobbies like this.")]


class _Page(NamedTuple):
    """One page of matches, as their domain states."""

    matches: list[state.Match]
    has_next_page: bool
    end_cursor: str | None

    def connection(self) -> MatchConnection:
        return MatchConnection(
            nodes=[Match(state=match) for match in self.matches],
            page_info=PageInfo(has_next_page=self.has_next_page, end_cursor=self.end_cursor),
        )


@strawberry.type
class ListingQueries:
    @resolver("Public matches that wait for players, newest first.")
    async def lobbies(
        self,
        info: Info,
        first: First = 20,
        after: After = strawberry.UNSET,
        filter: Filter = strawberry.UNSET,
    ) -> MatchConnection:
        check_page_size(first)
        before = decode_cursor("lobbies", given(after), Count)
        page = await _lobbies(info.context.services, _criteria(filter), first, before)
        return page.connection()

    @resolver(
        "The open and running matches that the caller sits at and has not left, "
        "the last joined first. It needs a token."
    )
    async def my_active_matches(
        self, info: Info, first: First = 20, after: After = strawberry.UNSET
    ) -> MatchConnection:
        check_page_size(first)
        before = decode_cursor("active", given(after), Count)
        services = info.context.services
        rows = await info.context.run(list_active_matches, first + 1, before)
        page = await _page(services, "active", rows, first, lambda match: not match.has_ended)
        return page.connection()


@strawberry.type
class ListingSubscriptions:
    @subscription(
        "The first page of `lobbies` as it is now, then again after each change. "
        "Changes in quick succession come as one."
    )
    async def lobby_updates(
        self, info: Info, first: First = 20, filter: Filter = strawberry.UNSET
    ) -> AsyncGenerator[MatchConnection, None]:
        check_page_size(first)
        services, criteria = info.context.services, _criteria(filter)
        read = partial(_lobbies, services, criteria, first)
        changes, key = partial(changed_lists, services), LobbyList(criteria, first)
        async with aclosing(services.feeds.follow("lobbies", changes, key, read)) as pages:
            async for page in pages:
                heads = tuple(match.head for match in page.matches)
                yield info.context.shared(
                    (heads, page.has_next_page, page.end_cursor), page.connection
                )


def _criteria(filter: LobbyFilter | None) -> LobbyCriteria:
    return (
        LobbyCriteria(*(given(getattr(filter, name)) for name in LobbyCriteria._fields))
        if filter
        else LobbyCriteria()
    )


async def _lobbies(
    services: Services, criteria: LobbyCriteria, first: int, before: int | None = None
) -> _Page:
    lobbies = await services.projector.up_to_date(Lobbies)
    rows = await lobbies.page(criteria, first + 1, before)
    return await _page(
        services, "lobbies", rows, first, lambda match: match.status is MatchStatus.OPEN
    )


async def _page(
    services: Services,
    kind: str,
    rows: Sequence[ListedMatch],
    first: int,
    still_belongs: Callable[[state.Match], bool],
) -> _Page:
    """A page of the rows' matches as they are now, without those that no longer belong.

    `rows` has one more than `first` if there is a next page.
    """
    shown = rows[:first]
    found = await services.matches.readable([row.match_id for row in shown])
    return _Page(
        matches=list(filter(still_belongs, found)),
        has_next_page=len(rows) > first,
        end_cursor=encode_cursor(kind, shown[-1].position) if shown else None,
    )
