"""Lists of matches that have not ended: the open lobbies, and the caller's own."""

from collections.abc import AsyncGenerator, Callable
from contextlib import aclosing
from functools import partial
from typing import Annotated, NamedTuple

import strawberry
from strawberry import argument

from api.common.context import Info
from api.common.fields import given, optional, resolver, subscription
from api.common.paging import After, Count, Counter, First, Page, check_page_size, page_of
from api.game.enums import GameLength, MatchStatus, RuleSet
from api.matches.lobby_changes import LobbyList, changed_lists
from api.matches.match import Match, MatchConnection
from api.services import Services
from api.usecases.own_matches import list_active_matches, list_invitations
from domain.match import state
from domain.match.ids import MatchId
from infra.cursors import decode_cursor
from projections.active_matches import ActiveMatches
from projections.listed_match import ListedMatch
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


class _Listing(NamedTuple):
    """One page of a list, with those of its matches that still belong there."""

    page: Page[ListedMatch]
    matches: dict[MatchId, state.Match]

    def connection(self, count: Counter | None = None) -> MatchConnection:
        nodes = {id: Match(state=match) for id, match in self.matches.items()}
        return MatchConnection.of(self.page, lambda row: nodes.get(row.match_id), count=count)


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
        services, criteria = info.context.services, _criteria(filter)
        listing = await _lobbies(services, criteria, first, given(after))
        return listing.connection(partial(services.views.projector[Lobbies].count, criteria))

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
        page = page_of("active", rows, first, after, _place)
        listing = await _listing(services, page, lambda match: not match.has_ended)
        caller = await info.context.caller()
        return listing.connection(
            partial(services.views.projector[ActiveMatches].count_of, caller.id)
        )

    @resolver(
        "The arranged tables and rematches that wait for the caller, newest first. "
        "It needs a token."
    )
    async def my_invitations(
        self,
        info: Info,
        first: First = 20,
        after: After = strawberry.UNSET,
        sent: Annotated[
            bool, argument(description="The open ones that the caller has offered, instead.")
        ] = False,
    ) -> MatchConnection:
        check_page_size(first)
        before = decode_cursor("invitations", given(after), Count)
        services = info.context.services
        rows = await info.context.run(list_invitations, first + 1, before, sent=sent)
        listing = await _listing(
            services, page_of("invitations", rows, first, after, _place), _is_open
        )
        invitations = services.views.projector[ActiveMatches].invitations
        caller = await info.context.caller()
        return listing.connection(partial(invitations.count_of, caller.id, sent=sent))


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
        async with aclosing(services.views.feeds.follow("lobbies", changes, key, read)) as listings:
            async for listing in listings:
                page, heads = listing.page, [match.head for match in listing.matches.values()]
                yield info.context.shared(
                    (*heads, *page.cursors, page.info.has_next_page), listing.connection
                )


def _criteria(filter: LobbyFilter | None) -> LobbyCriteria:
    return (
        LobbyCriteria(*(given(getattr(filter, name)) for name in LobbyCriteria._fields))
        if filter
        else LobbyCriteria()
    )


async def _lobbies(
    services: Services, criteria: LobbyCriteria, first: int, after: str | None = None
) -> _Listing:
    before = decode_cursor("lobbies", after, Count)
    lobbies = await services.views.projector.up_to_date(Lobbies)
    page = page_of("lobbies", await lobbies.page(criteria, first + 1, before), first, after, _place)
    return await _listing(services, page, _is_open)


async def _listing(
    services: Services, page: Page[ListedMatch], still_belongs: Callable[[state.Match], bool]
) -> _Listing:
    found = await services.play.matches.readable([row.match_id for row in page.rows])
    return _Listing(page, {match.id: match for match in found if still_belongs(match)})


def _is_open(match: state.Match) -> bool:
    return match.status is MatchStatus.OPEN


def _place(row: ListedMatch) -> int:
    return row.position
