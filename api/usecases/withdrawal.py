"""Taking a player away from every table: a step of deleting an account, and of banning one."""

from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import TypeAlias

from api.services import Services
from api.usecases.joining import leave_lobby
from api.usecases.permissions import Caller
from api.usecases.playing import play_move
from domain.game.moves import Resign
from domain.match.commands import Cancel, Expel
from domain.match.ids import MatchId, PlayerId
from domain.match.state import MatchStatus
from infra.errors import DamagedMatch, UpgradeUnderWay
from infra.matches.command_path import CommandResult
from projections.active_matches import ActiveMatches

_Leaving: TypeAlias = Callable[[Services, PlayerId, MatchId], Awaitable[CommandResult]]


async def withdraw(services: Services, player_id: PlayerId) -> list[MatchId]:
    """Leaves each lobby and resigns each match, in the player's name. Returns those matches."""
    return await _leave_all(services, player_id, _resign)


async def expel(services: Services, player_id: PlayerId) -> list[MatchId]:
    """Puts the player out of each lobby and match, as the server's act. Returns those matches."""
    return await _leave_all(services, player_id, _expel)


async def _leave_all(services: Services, player_id: PlayerId, leave: _Leaving) -> list[MatchId]:
    active = await services.projector.up_to_date(ActiveMatches)
    left = []
    for match_id in await active.matches_of(player_id):
        with suppress(DamagedMatch):
            if (await leave(services, player_id, match_id)).refusal is None:
                left.append(match_id)
    return left


async def _resign(services: Services, player_id: PlayerId, match_id: MatchId) -> CommandResult:
    player = Caller.acting_for(player_id)
    # In this order, so that a match that starts in between is resigned.
    result = await leave_lobby(services, player, match_id)
    return await play_move(services, player, match_id, Resign()) if result.refusal else result


async def _expel(services: Services, player_id: PlayerId, match_id: MatchId) -> CommandResult:
    execute = services.commands.execute
    try:
        result = await execute(match_id, Expel(player_id), None)
    except UpgradeUnderWay:  # release 1.0 could not read an expulsion
        return await _resign(services, player_id, match_id)
    match = result.match
    if not (match and match.status is MatchStatus.OPEN and match.host == player_id):
        return result
    result = await execute(match_id, Cancel(), None, expected_version=match.version)
    return await _expel(services, player_id, match_id) if result.refusal else result
