"""Finding, listing and following tournaments."""

from collections.abc import AsyncGenerator
from contextlib import aclosing
from functools import partial
from typing import Annotated, Final

import strawberry
from strawberry import UNSET, argument

from api.common.context import Info
from api.common.fields import InvitationCode, given, resolver, subscription
from api.common.paging import (
    After,
    Connection,
    Count,
    First,
    check_page_size,
    page_of,
    place_by_time,
)
from api.tournaments.tournament import Tournament, find_tournament
from domain.reasons import Reason
from domain.refusals import Refused
from infra.cursors import decode_cursor
from infra.ids import NO_PLAYER, parse_player_id
from infra.tournaments.state import TournamentStatus
from projections.tournaments.reader import TournamentFilter

_CURSOR: Final = "tournaments"


@strawberry.type(description="A page of tournaments, newest first.")
class TournamentConnection(Connection[Tournament]):
    pass


@strawberry.type
class TournamentQueries:
    @resolver(
        "The tournament with this id or link, if there is one. A private one takes its code, "
        "unless the caller organises it or plays in it."
    )
    async def tournament(
        self, info: Info, id: strawberry.ID, invitation_code: InvitationCode = None
    ) -> Tournament | None:
        info.context.show_code(invitation_code or id)
        return await find_tournament(info, id)

    @resolver(
        "Tournaments, newest first. A private one is listed to its organiser and its players, when "
        "they ask for their own, and to everyone once it has been played for ratings."
    )
    async def tournaments(
        self,
        info: Info,
        first: First = 20,
        after: After = UNSET,
        status: Annotated[
            TournamentStatus | None, argument(description="Only at this stage.")
        ] = UNSET,
        player_id: Annotated[
            strawberry.ID | None,
            argument(description="Only those that this player organises, or has a standing in."),
        ] = UNSET,
    ) -> TournamentConnection:
        check_page_size(first)
        before = decode_cursor(_CURSOR, given(after), tuple[Count, str])
        player = None if (id := given(player_id)) is None else parse_player_id(id) or NO_PLAYER
        viewer = await info.context.viewer() if player else None
        wanted = TournamentFilter(
            given(status), player, bool(viewer and viewer.player_id == player)
        )
        rows = await info.context.services.views.tournaments.page(wanted, first + 1, before)
        page = page_of(
            _CURSOR, rows, first, after, lambda row: place_by_time(row.created_at, row.id)
        )
        return TournamentConnection.of(page, lambda row: Tournament(summary=row))


@strawberry.type
class TournamentSubscriptions:
    @subscription(
        "The tournament now, and again when a player comes or goes, a round starts or a match "
        "ends. Changes in quick succession come as one. It ends when the tournament does."
    )
    async def tournament_updates(
        self, info: Info, tournament_id: strawberry.ID, invitation_code: InvitationCode = None
    ) -> AsyncGenerator[Tournament, None]:
        info.context.show_code(invitation_code or tournament_id)
        if (admitted := await find_tournament(info, tournament_id)) is None:
            raise Refused(Reason.NO_SUCH_TOURNAMENT)
        services, id = info.context.services, admitted.summary.id
        read = partial(services.views.tournaments.summaries, [id])
        feed = services.views.feeds.follow("tournaments", services.tournaments.changes, id, read)
        async with aclosing(feed) as readings:
            async for found in readings:
                if id not in found:
                    raise Refused(Reason.NO_SUCH_TOURNAMENT)
                yield info.context.shared((id, found[id].version), Tournament, summary=found[id])
                if found[id].ended_at:
                    return
