"""Taking a player away from every table, so that nobody waits for one who will not come back."""

from api.services import Services
from domain.match.commands import Leave, Play
from domain.match.ids import MatchId, PlayerId
from projections.active_matches import ActiveMatches


async def withdraw(services: Services, player_id: PlayerId) -> list[MatchId]:
    """Leaves each lobby, which cancels the player's own, and resigns each running match."""
    active = await services.projector.up_to_date(ActiveMatches)
    left = []
    for match_id in await active.matches_of(player_id):
        # In this order, so that a match that starts in between is resigned.
        for command in (Leave(), Play("resign")):
            if (await services.commands.execute(match_id, command, player_id)).refusal is None:
                left.append(match_id)
                break
    return left
