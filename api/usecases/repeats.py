"""Answering a repeated request that may have opened a table, or may have joined one."""

from api.services import Services
from domain.match.options import MatchId, PlayerId
from infra.matches.command_path import Outcome


async def earlier_outcome(
    services: Services, match_id: MatchId, player: PlayerId, request_id: str
) -> Outcome:
    """The match as it is now, with any events that the request caused there."""
    stream = await services.streams.open(match_id)
    entries = await stream.caused_by(player, request_id)
    return Outcome(stream.match, entries)
