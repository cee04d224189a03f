"""Taking a seat in a lobby, and giving it up."""

from api.services import Services
from api.usecases.permissions import Caller, Role, requires
from domain.match.commands import Join, Leave
from domain.match.ids import MatchId, PlayerId
from domain.match.state import Match
from domain.refusals import RefusalCode, Refused, quoted
from infra.ids import match_id_in_link
from infra.matches.command_path import CommandResult


@requires(Role.PLAYER)
async def join_match(
    services: Services,
    caller: Caller,
    match_id: MatchId,
    entropy: str,
    invitation_code: str | None = None,
    request_id: str | None = None,
) -> CommandResult:
    """Takes the next free seat.

    A private match needs its code. A rematch is open to the players of the earlier match.
    """
    await _check_admission(services, match_id, caller.id, invitation_code)
    return await _join(services, caller, match_id, entropy, request_id)


@requires(Role.PLAYER)
async def accept_invitation(
    services: Services, caller: Caller, code: str, entropy: str, request_id: str | None = None
) -> CommandResult:
    """Takes the next free seat in the private match that has this code, or in a link's match."""
    match_id = await services.secrets.match_for_invitation(code)
    if match_id is None and (linked := match_id_in_link(code)):
        return await join_match(services, caller, linked, entropy, code, request_id)
    if match_id is None:
        raise Refused(RefusalCode.NOT_FOUND, f"no match has the invitation code {quoted(code)}")
    return await _join(services, caller, match_id, entropy, request_id)


@requires(Role.PLAYER)
async def leave_lobby(
    services: Services, caller: Caller, match_id: MatchId, request_id: str | None = None
) -> CommandResult:
    """Gives up a seat before the start. If it is the host's, the lobby is cancelled."""
    return await services.commands.execute(match_id, Leave(), caller.id, request_id=request_id)


async def _join(
    services: Services, caller: Caller, match_id: MatchId, entropy: str, request_id: str | None
) -> CommandResult:
    await services.rates.admit_join(caller.address, match_id)
    match = await _known(services, match_id)
    is_newcomer = match is not None and caller.id not in match.players
    if match and is_newcomer and await services.blocks.blocked_among(match.host, [caller.id]):
        raise Refused(RefusalCode.FORBIDDEN, "the host keeps no seat for you at this table")
    return await services.commands.execute(
        match_id, Join(entropy), caller.id, request_id=request_id
    )


async def _check_admission(
    services: Services, match_id: MatchId, player: PlayerId, code: str | None
) -> None:
    """Refuses an outsider at a private match or a rematch. The match itself checks the rest."""
    matches = services.matches
    match = await _known(services, match_id)
    if match is None or not (match.options.private or match.rematch_of):
        return
    if code and await services.secrets.match_for_invitation(code) == match_id:
        return
    for table in (match_id, match.rematch_of):
        known = await matches.current(table) if table else None
        if known and player in known.players:
            return
    if not match.options.private:
        raise Refused(RefusalCode.FORBIDDEN, "a rematch is for the players of the earlier match")
    problem = "that is not its invitationCode" if code else "joining takes its invitationCode"
    raise Refused(RefusalCode.FORBIDDEN, f"the match is private, and {problem}")


async def _known(services: Services, match_id: MatchId) -> Match | None:
    """The match at any recent version."""
    return services.matches[match_id].match or await services.matches.current(match_id)
