"""Listing the caller's own matches."""

from api.services import Services
from api.usecases.permissions import Caller, Role, requires
from projections.active_matches import ActiveMatches, ListedMatch


@requires(Role.READER)
async def list_active_matches(
    services: Services, caller: Caller, limit: int, before: int | None
) -> list[ListedMatch]:
    """The open and running matches that the caller has not left, the last joined first."""
    active = await services.projector.up_to_date(ActiveMatches)
    return await active.page_of(caller.id, limit, before)
