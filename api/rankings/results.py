"""The feed of all results, which a reader can resume from a cursor."""

from collections.abc import AsyncGenerator, Sequence
from contextlib import aclosing
from functools import partial
from typing import Annotated, Final

import strawberry
from strawberry import UNSET, argument, field

from api.common.context import Info
from api.common.fields import given, resolver, subscription
from api.common.paging import Connection, First, check_page_size, page_of
from api.library_internals import field_of
from api.matches.match import Match, current_matches
from api.players.ratings import RatingChange
from api.services import Services
from domain.game.events import MatchFinished
from domain.match.ids import MatchId
from domain.reasons import Reason
from domain.refusals import Refused
from infra.concurrency.feeds import all_at_each_tick
from infra.cursors import RESULTS, result_before, result_cursor
from projections.history import History

_LIVE_PAGE: Final = 50

AfterResult = Annotated[
    str | None,
    argument(description="The `cursor` of the last result that you have. By default, none."),
]


@strawberry.type(description="A finished match, with its place in the feed of results.")
class MatchResult:
    cursor: str = field(description="Pass it as `after` to go on from here. It never expires.")
    match: Match = field(description="With its standings.")


@strawberry.type(description="A page of the feed of results, oldest first.")
class MatchResultConnection(Connection[MatchResult]):
    pass


@strawberry.type
class ResultQueries:
    @resolver(
        "The finished matches but for unrated private ones, oldest result first: the order in "
        "which they are rated."
    )
    async def results(
        self, info: Info, first: First = 20, after: AfterResult = UNSET
    ) -> MatchResultConnection:
        check_page_size(first)
        services = info.context.services
        await services.views.projector.wait_for(History)
        ids = await results_after(services, result_before(given(after)), first + 1)
        page = page_of(RESULTS, ids, first, after, str)
        return MatchResultConnection.of(page, (await _results(services, page.rows)).get)


@strawberry.type
class ResultSubscriptions:
    @subscription("Every result after `after`: stored ones, then live ones. In order, once each.")
    async def results(
        self,
        info: Info,
        after: AfterResult = UNSET,
        live_only: Annotated[
            bool, argument(description="Without `after`, leave out the results so far.")
        ] = False,
    ) -> AsyncGenerator[MatchResult, None]:
        services, projector = info.context.services, info.context.services.views.projector

        async def newest() -> MatchId | None:
            await projector.wait_for(History)
            return await projector[History].last_result()

        last = result_before(given(after))
        if last is None and live_only:
            last = await newest()
        changes = partial(all_at_each_tick, services.cluster.publisher, [MatchFinished])
        async with aclosing(services.views.feeds.follow("results", changes, None, newest)) as news:
            async for _ in news:
                while ids := await results_after(services, last, _LIVE_PAGE):
                    for id in ids:  # one at a time, so that a slow reader holds no more
                        for result in (await _results(services, [id])).values():
                            yield result
                    last = ids[-1]


async def results_after(services: Services, last: MatchId | None, limit: int) -> list[MatchId]:
    ids = await services.views.projector[History].results(limit, last)
    if ids is None:
        raise Refused(Reason.UNKNOWN_RESULT_CURSOR)
    return ids


async def _results(services: Services, ids: Sequence[MatchId]) -> dict[MatchId, MatchResult]:
    """The results of these matches, without any that are damaged."""
    return {
        id: MatchResult(cursor=result_cursor(id), match=match)
        for id, match in (await current_matches(services, ids)).items()
        if isinstance(match, Match)
    }


@field_of(RatingChange, "The match as it is now.")
async def match(self: RatingChange, info: Info) -> Match:
    found = await info.context.load(current_matches, MatchId(self.match_id))
    if found is None:
        raise Refused(Reason.NO_SUCH_MATCH)
    return found
