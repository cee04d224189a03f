"""What the mutations of tournaments answer with."""

from collections.abc import Awaitable
from typing import Concatenate, ParamSpec

import strawberry
from strawberry import field

from api.common.context import Info
from api.common.refusals import Refusal
from api.tournaments.tournament import Tournament, find_tournament, load_tournament
from api.usecases.permissions import Role, UseCase
from domain.match.ids import TournamentId
from domain.refusals import Refused
from infra.ids import NO_TOURNAMENT, parse_tournament_id

P = ParamSpec("P")


@strawberry.type(description="What came of a command to a tournament.")
class TournamentPayload:
    tournament: Tournament | None = field(
        default=None,
        description="As it stands now, after a refusal too. Null if there is none for the caller.",
    )
    refusal: Refusal | None = field(default=None, description="Null on success.")


async def act_on_tournament(
    info: Info,
    id: str,
    use_case: UseCase[Concatenate[TournamentId, P], Awaitable[None]],
    *args: P.args,
    **kwargs: P.kwargs,
) -> TournamentPayload:
    """Runs a use case on the tournament with this id."""
    parsed, refusal = parse_tournament_id(id) or NO_TOURNAMENT, None
    try:
        await info.context.run(use_case, parsed, *args, **kwargs)
    except Refused as refused:
        refusal = Refusal.of(refused)
    # A player who has just left a private tournament is shown it this once more.
    find = load_tournament if refusal is None and use_case.role is Role.PLAYER else find_tournament
    return TournamentPayload(tournament=await find(info, parsed), refusal=refusal)
