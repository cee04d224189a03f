"""Taking a player away from every table and tournament, for an erasure or a ban."""

from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import TypeAlias

from api.services import Services
from api.usecases.joining import leave_lobby
from api.usecases.permissions import Caller
from api.usecases.playing import play_move
from api.usecases.tournaments import leave_all_tournaments
from domain.game.moves import Resign
from domain.match.commands import Cancel, Decline, Expel
from domain.match.ids import MatchId, PlayerId
from domain.match.state import Match, MatchStatus
from domain.reasons import RefusalCode
from infra.errors import DamagedMatch
from infra.matches.command_path import CommandResult
from infra.matches.invitations import invitation_to
from infra.tournaments.state import TournamentCancelReason
from projections.active_matches import ActiveMatches

_Ending: TypeAlias = Callable[[Services, PlayerId, Match | None], Awaitable[None]]
_Leaving: TypeAlias = Callable[[Services, PlayerId, MatchId], Awaitable[CommandResult]]


async def withdraw(services: Services, player_id: PlayerId) -> list[MatchId]:
    """Declines, leaves and resigns everywhere, in the player's name. Returns the matches left."""
    await leave_all_tournaments(services, player_id, TournamentCancelReason.ORGANIZER)
    return await _leave_all(services, player_id, _call_off, _resign)


async def expel(services: Services, player_id: PlayerId) -> list[MatchId]:
    """Like `withdraw`, as the server's act."""
    await leave_all_tournaments(services, player_id, TournamentCancelReason.OPERATOR)
    return await _leave_all(services, player_id, _cancel_if_open, _expel)


async def _leave_all(
    services: Services, player_id: PlayerId, end_invitation: _Ending, leave: _Leaving
) -> list[MatchId]:
    """Call it after leaving the tournaments, or a result could pair the player again."""
    active = await services.views.projector.up_to_date(ActiveMatches)
    for match_id in await active.invitations.tables_of(player_id, with_blocked=True):
        with suppress(DamagedMatch):
            await end_invitation(services, player_id, await services.play.matches.current(match_id))
    left = []
    for match_id in await active.matches_of(player_id):
        with suppress(DamagedMatch):
            if (await leave(services, player_id, match_id)).refusal is None:
                left.append(match_id)
    return left


async def _call_off(services: Services, player_id: PlayerId, match: Match | None) -> None:
    """A refusal means that the table has started, filled up or ended meanwhile."""
    if match and (invitation := await invitation_to(services.store, match)):
        command = Cancel() if player_id == invitation.inviter else Decline()
        await services.play.commands.execute(match.id, command, player_id)


async def _cancel_if_open(services: Services, player_id: PlayerId, match: Match | None) -> None:
    while match and match.status is MatchStatus.OPEN:
        match, _, refusal = await services.play.commands.execute(
            match.id, Cancel(), None, expected_version=match.version
        )
        if refusal and refusal.code is not RefusalCode.STALE_VERSION:
            raise refusal


async def _resign(services: Services, player_id: PlayerId, match_id: MatchId) -> CommandResult:
    player = Caller.acting_for(player_id)
    # In this order, so that a match that starts in between is resigned.
    result = await leave_lobby(services, player, match_id)
    return await play_move(services, player, match_id, Resign()) if result.refusal else result


async def _expel(services: Services, player_id: PlayerId, match_id: MatchId) -> CommandResult:
    execute = services.play.commands.execute
    result = await execute(match_id, Expel(player_id), None)
    match = result.match
    if not (match and match.status is MatchStatus.OPEN and player_id in match.players):
        return result
    result = await execute(match_id, Cancel(), None, expected_version=match.version)
    return await _expel(services, player_id, match_id) if result.refusal else result
