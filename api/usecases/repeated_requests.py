"""Answering a repeated request that may have opened a table, or may have joined one."""

from api.services import Services
from domain.match.ids import MatchId, PlayerId
from infra.matches.command_path import CommandResult


async def earlier_result(
    services: Services, match_id: MatchId, player: PlayerId, request_id: str
) -> CommandResult:
    """The match as it is now, with any events that the request caused there."""
    stream = await services.play.matches.open(match_id)
    entries = await stream.caused_by(player, request_id)
    return CommandResult(stream.match, entries)
