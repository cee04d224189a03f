"""Taking a seat in a lobby, and giving it up."""

from api.services import Services
from api.usecases.absence import require_company
from api.usecases.permissions import Caller, Role, requires
from api.usecases.player_kinds import require_wanted
from api.usecases.relations import require_no_block
from domain.match import lobby
from domain.match.commands import Decline, Join, Leave
from domain.match.ids import MatchId, PlayerId
from domain.match.state import Match
from domain.reasons import Reason
from domain.refusals import Refused
from infra.ids import NO_PLAYER, match_id_in_link
from infra.matches.command_path import CommandResult
from infra.matches.invitations import invitation_to


@requires(Role.PLAYER)
async def join_match(
    services: Services,
    caller: Caller,
    match_id: MatchId,
    entropy: str,
    invitation_code: str | None = None,
    request_id: str | None = None,
) -> CommandResult:
    """Takes the next free seat, or the one that is reserved for the caller.

    A private match needs its code. A rematch is open to the players of the earlier match.
    """
    await _check_admission(services, match_id, caller.id, invitation_code)
    return await _join(services, caller, match_id, entropy, request_id)


@requires(Role.PLAYER)
async def accept_invitation(
    services: Services, caller: Caller, code: str, entropy: str, request_id: str | None = None
) -> CommandResult:
    """Takes the next free seat in the private match that has this code, or in a link's match."""
    match_id = await services.play.secrets.match_for_invitation(code)
    if match_id is None and (linked := match_id_in_link(code)):
        return await join_match(services, caller, linked, entropy, code, request_id)
    if match_id is None:
        raise Refused(Reason.NO_SUCH_INVITATION, code=code)
    return await _join(services, caller, match_id, entropy, request_id)


@requires(Role.PLAYER)
async def leave_lobby(
    services: Services, caller: Caller, match_id: MatchId, request_id: str | None = None
) -> CommandResult:
    """Gives up a seat before the start. The host's, or an invited player's, cancels the lobby."""
    match = await _known(services, match_id)
    invitation = match and match.rematch_of and await invitation_to(services.store, match)
    command = Decline() if invitation and caller.id in invitation.guests else Leave()
    return await services.play.commands.execute(match_id, command, caller.id, request_id=request_id)


@requires(Role.ANYONE)
async def check_seat(services: Services, caller: Caller, match: Match, code: str | None) -> None:
    """Raises what `join_match` would, rates aside. Without a token, it answers for a newcomer."""
    player = caller.player or NO_PLAYER
    await _check_admission(services, match.id, player, code)
    await _check_welcome(services, match.id, player)
    lobby.require_seat_for(match, player)


async def _join(
    services: Services, caller: Caller, match_id: MatchId, entropy: str, request_id: str | None
) -> CommandResult:
    await services.rates.admit_join(caller.address, match_id)
    await _check_welcome(services, match_id, caller.id)
    return await services.play.commands.execute(
        match_id, Join(entropy), caller.id, request_id=request_id
    )


async def _check_welcome(services: Services, match_id: MatchId, player: PlayerId) -> None:
    """Refuses an unwanted newcomer. With an invitation any block counts, else the host's."""
    match = await _known(services, match_id)
    if match is None or player in match.players:
        return
    try:
        if invitation := await invitation_to(services.store, match):
            others = *invitation.everyone, *match.players
            await require_no_block(services, player, others, Reason.NO_SEAT_FOR_YOU)
        elif await services.community.blocks.blocked_among(match.host, [player]):
            raise Refused(Reason.NO_SEAT_FOR_YOU)
        else:
            await require_wanted(services, match, player)
        await require_company(services, match)
    except Refused:
        lobby.require_seat_for(match, player)  # where anyone would be refused, for their reason
        raise


async def _check_admission(
    services: Services, match_id: MatchId, player: PlayerId, code: str | None
) -> None:
    """Refuses an outsider at a private match or a rematch. The match itself checks the rest."""
    match = await _known(services, match_id)
    if match is None or not (match.options.private or match.rematch_of):
        return
    if code and await services.play.secrets.match_for_invitation(code) == match_id:
        return
    now = await services.play.matches.current(match_id) or match
    invitation = await invitation_to(services.store, match)
    if player in now.players or (invitation and player in invitation.everyone):
        return
    if match.rematch_of and not code:
        raise Refused(Reason.REMATCH_OF_OTHERS)
    raise Refused(Reason.WRONG_INVITATION if code else Reason.TABLE_IS_PRIVATE)


async def _known(services: Services, match_id: MatchId) -> Match | None:
    """The match at any recent version."""
    return services.play.matches[match_id].match or await services.play.matches.current(match_id)
