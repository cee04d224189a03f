"""Making a move."""

from collections.abc import Awaitable

from api.services import Services
from api.usecases.permissions import Caller, Role, requires
from domain.game.moves import Move
from domain.match.commands import Play
from domain.match.ids import MatchId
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
