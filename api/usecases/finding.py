"""Finding the match that a use case is about."""

from api.services import Services
from domain.match.ids import MatchId
from domain.match.state import Match
from domain.reasons import Reason
from domain.refusals import Refused
from projections.boards import Boards


async def find_match(services: Services, match_id: MatchId) -> Match:
    """The match as it is now. Raises `Refused` if there is none."""
    found = await services.views.projector[Boards].current([match_id], services.play.matches)
    if isinstance(match := found.get(match_id), Exception):
        raise match
    if match is None:
        raise Refused(Reason.NO_SUCH_MATCH)
    return match
