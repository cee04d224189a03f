"""The query `matches`, which searches the history of all matches."""

from datetime import datetime
from typing import Annotated, Final

import strawberry
from strawberry import UNSET, argument

from api.common.context import Info
from api.common.fields import given, resolver
from api.common.paging import (
    After,
    Count,
    First,
    check_page_size,
    decode_cursor,
    page_of,
)
from api.game.enums import MatchStatus
from api.matches.match import Match, MatchConnection, current_matches
from api.rankings.overall_statistics import Length, Rules
from domain.match.ids import MatchId
from infra.ids import NO_PLAYER, parse_player_id
from projections.history import History, HistoryKey, MatchFilter

_CURSOR: Final = "matches"


@strawberry.type
class HistoryQueries:
    @resolver(
        "Matches, newest first by `createdAt`. A private match is listed only once it is finished."
    )
    async def matches(
        self,
        info: Info,
        first: First = 20,
        after: After = UNSET,
        player_id: Annotated[
            strawberry.ID | None, argument(description="Only matches that this player sits in.")
        ] = UNSET,
        status: Annotated[MatchStatus | None, argument(description="Only at this stage.")] = UNSET,
        rules: Rules = UNSET,
        length: Length = UNSET,
        rated: Annotated[bool | None, argument(description="Only rated, or only unrated.")] = UNSET,
        since: Annotated[datetime | None, argument(description="Created then or later.")] = UNSET,
        until: Annotated[datetime | None, argument(description="Created before then.")] = UNSET,
        private: Annotated[
            bool | None, argument(description="Only private, or only public.")
        ] = UNSET,
    ) -> MatchConnection:
        check_page_size(first)
        before = decode_cursor(_CURSOR, given(after), tuple[Count, MatchId])
        player = given(player_id)
        wanted = MatchFilter(
            None if player is None else parse_player_id(player) or NO_PLAYER,
            given(status),
            given(rules),
            given(length),
            given(rated),
            given(since),
            given(until),
            given(private),
        )
        services = info.context.services
        await services.projector.wait_for(History)
        history = services.projector[History]
        rows = await history.page(wanted, first + 1, HistoryKey(*before) if before else None)
        page, page_info = page_of(_CURSOR, rows, first, tuple)
        found = await current_matches(services, [row.match_id for row in page])
        matches = [match for row in page if isinstance(match := found.get(row.match_id), Match)]
        return MatchConnection(
            # A match may have moved on since the projection saw it.
            nodes=[match for match in matches if wanted.status in (None, match.state.status)],
            page_info=page_info,
        )
