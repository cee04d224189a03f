"""The query `matches`, which searches the history of all matches."""

from datetime import datetime
from functools import partial
from typing import Annotated, Final

import strawberry
from strawberry import UNSET, argument

from api.common.context import Info
from api.common.fields import given, resolver
from api.common.paging import After, Count, First, check_page_size, page_of
from api.game.enums import MatchStatus
from api.matches.match import Match, MatchConnection, current_matches
from api.rankings.overall_statistics import Length, Rules
from domain.match.ids import MatchId, PlayerId
from infra.cursors import decode_cursor
from infra.ids import NO_PLAYER, parse_player_id
from projections.history import History, HistoryKey, MatchFilter

_CURSOR: Final = "matches"


@strawberry.type
class HistoryQueries:
    @resolver(
        "Matches, newest first by `createdAt`. A private match is listed once it has a rated "
        "result, and an arranged one once it has started; otherwise only to one of its players who "
        "asks for their own matches."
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
        opponent_id: Annotated[
            strawberry.ID | None, argument(description="Only those that this player sits in too.")
        ] = UNSET,
    ) -> MatchConnection:
        check_page_size(first)
        before = decode_cursor(_CURSOR, given(after), tuple[Count, MatchId])
        player, opponent = _player(given(player_id)), _player(given(opponent_id))
        viewer = await info.context.viewer() if player or opponent else None
        wanted = MatchFilter(
            player,
            given(status),
            given(rules),
            given(length),
            given(rated),
            given(since),
            given(until),
            given(private),
            opponent,
            with_unlisted=viewer is not None and viewer.player_id in (player, opponent),
        )
        services = info.context.services
        await services.views.projector.wait_for(History)
        history = services.views.projector[History]
        rows = await history.page(wanted, first + 1, HistoryKey(*before) if before else None)
        page = page_of(_CURSOR, rows, first, after, tuple)
        found = await current_matches(services, [row.match_id for row in page.rows])
        # A match may have moved on since the projection saw it.
        fitting = {
            id: match
            for id, match in found.items()
            if isinstance(match, Match) and wanted.status in (None, match.state.status)
        }
        count = partial(history.count, wanted) if wanted.players else None
        return MatchConnection.of(page, lambda row: fitting.get(row.match_id), count=count)


def _player(id: str | None) -> PlayerId | None:
    return None if id is None else parse_player_id(id) or NO_PLAYER
