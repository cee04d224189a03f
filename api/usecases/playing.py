"""Making moves, and giving an opponent time for theirs."""

from collections.abc import Awaitable, Sequence, Sized

from api.services import Services
from api.usecases.permissions import Caller, Role, requires
from domain.game.moves import Move
from domain.game.supposing import MAX_MOVES
from domain.match.commands import GiveTime, Play
from domain.match.ids import MatchId
from domain.reasons import Reason
from domain.refusals import Refused
from infra.matches.command_path import CommandResult


@requires(Role.PLAYER)
def play_move(
    services: Services,
    caller: Caller,
    match_id: MatchId,
    move: Move,
    *,
    expected_version: int | None = None,
    request_id: str | None = None,
) -> Awaitable[CommandResult]:
    """Makes a move in the caller's seat, and returns once it is durable."""
    return services.play.commands.execute(
        match_id,
        Play(str(move)),
        caller.id,
        expected_version=expected_version,
        request_id=request_id,
    )


@requires(Role.PLAYER)
async def play_moves(
    services: Services,
    caller: Caller,
    match_id: MatchId,
    moves: Sequence[Move],
    *,
    expected_version: int | None = None,
    request_id: str | None = None,
) -> CommandResult:
    """Makes several moves of one turn in one commit, or none of them."""
    check_number_of_moves(moves)
    return await services.play.commands.execute(
        match_id,
        tuple(Play(str(move)) for move in moves),
        caller.id,
        expected_version=expected_version,
        request_id=request_id,
    )


@requires(Role.PLAYER)
async def give_time(
    services: Services, caller: Caller, match_id: MatchId, request_id: str | None
) -> CommandResult:
    """Adds one turn's time to the clock of the caller's opponent."""
    return await services.play.commands.execute(
        match_id, GiveTime(), caller.id, request_id=request_id
    )


def check_number_of_moves(moves: Sized) -> None:
    if not 1 <= len(moves) <= MAX_MOVES:
        raise Refused(Reason.WRONG_NUMBER_OF_MOVES, most=MAX_MOVES)
