"""What goes with each act of a moderator's: who, when and why."""

from typing import Final

from api.services import Services
from api.usecases.permissions import Caller, Role
from domain.match.ids import PlayerId
from domain.reasons import Reason
from domain.refusals import Refused
from domain.user_text import tidy_line
from infra.moderation.acts import Attribution

MAX_REASON_LENGTH: Final = 500


def attribution_for(services: Services, caller: Caller, reason: str) -> Attribution:
    return Attribution(caller.player, services.now(), tidy_reason(reason))


async def attribution_against(
    services: Services, caller: Caller, player_id: PlayerId, reason: str
) -> Attribution:
    """Raises `Refused` if the player is a moderator, unless the caller is the operator."""
    if Role.OPERATOR not in caller.roles and await services.community.moderation.is_moderator(
        player_id
    ):
        raise Refused(Reason.PLAYER_IS_MODERATOR)
    return attribution_for(services, caller, reason)._replace(about=player_id)


def tidy_reason(reason: str) -> str:
    return tidy_line(reason, "reason", MAX_REASON_LENGTH)
