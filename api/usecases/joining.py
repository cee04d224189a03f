"""Who may join a match that is not open to all."""

from api.services import Services
from domain.match.ids import MatchId, PlayerId
from domain.refusals import RefusalCode, Refused, quoted


async def match_behind(services: Services, code: str) -> MatchId:
    match_id = await services.secrets.invited_to(code)
    if match_id is None:
        raise Refused(RefusalCode.NOT_FOUND, f"no match has the invitation code {quoted(code)}")
    return match_id


async def check_admission(
    services: Services, match_id: MatchId, player: PlayerId, code: str | None
) -> None:
    """Leaves it to the match itself to refuse for any other reason."""
    matches = services.matches
    match = matches[match_id].match or await matches.current(match_id)
    if match is None or not (match.options.private or match.rematch_of):
        return
    if code and await services.secrets.invited_to(code) == match_id:
        return
    for table in (match_id, match.rematch_of):
        known = await matches.current(table) if table else None
        if known and player in known.players:
            return
    if not match.options.private:
        raise Refused(RefusalCode.FORBIDDEN, "a rematch is for the players of the earlier match")
    problem = "that is not its invitationCode" if code else "joining takes its invitationCode"
    raise Refused(RefusalCode.FORBIDDEN, f"the match is private, and {problem}")
