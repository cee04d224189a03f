"""Reserving a table's seats for named players."""

from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from typing import Final

from api.services import Services
from api.usecases.permissions import Caller, Role, requires
from api.usecases.relations import require_no_block
from domain.match.arranging import check_arrangement
from domain.match.commands import Arrange
from domain.match.ids import PlayerId
from domain.match.request import check_request_id
from domain.reasons import Reason
from domain.refusals import Refused
from infra.matches.command_path import CommandResult
from infra.telemetry import metrics
from projections.active_matches import ActiveMatches
from projections.invitations import Invitations

MAX_INVITATIONS_TO_ONE: Final = 10  # open at a time, from one organiser


@requires(Role.PLAYER)
async def arrange_match(
    services: Services, caller: Caller, arrange: Arrange, request_id: str | None = None
) -> CommandResult:
    """Opens a table that only its players can join, and invites them."""
    check_arrangement(arrange)
    check_request_id(request_id)
    guests = [player for player in arrange.players if player != caller.id]
    async with inviting(services, caller.id, guests, request_id):
        return await services.play.commands.create(caller.id, arrange, request_id=request_id)


@asynccontextmanager
async def inviting(
    services: Services, inviter: PlayerId, guests: list[PlayerId], request_id: str | None
) -> AsyncIterator[None]:
    """Guards a block that invites players. Raises `Refused`, unless the request is a repeat."""
    async with services.play.locks[Invitations, inviter]:
        if guests and not (
            request_id and await services.play.secrets.has_reserved(inviter, request_id)
        ):
            await _check_guests(services, inviter, guests)
            await _check_limits(services, inviter, guests)
            metrics.INVITATIONS.inc(len(guests))
        yield


async def _check_guests(services: Services, organizer: PlayerId, guests: list[PlayerId]) -> None:
    """Refuses players whom the organiser cannot invite. Blocks among them count only at joining."""
    profiles = (await services.accounts.profiles(guests)).values()
    if sum(not (each.is_deleted or each.is_banned) for each in profiles) < len(guests):
        raise Refused(Reason.CANNOT_BE_INVITED)
    await require_no_block(services, organizer, guests, Reason.CANNOT_BE_INVITED)


async def _check_limits(
    services: Services, organizer: PlayerId, guests: Sequence[PlayerId]
) -> None:
    if not services.limits.rate_limit:
        return
    await services.views.projector.wait_for(ActiveMatches)
    sent = await services.views.projector[ActiveMatches].invitations.sent_by(organizer)
    if sent.total() + len(guests) > (most := services.limits.max_open_invitations):
        raise Refused(Reason.TOO_MANY_INVITATIONS, most=most)
    if any(sent[guest] >= MAX_INVITATIONS_TO_ONE for guest in guests):
        raise Refused(Reason.TOO_MANY_INVITATIONS_TO_ONE, most=MAX_INVITATIONS_TO_ONE)
    await services.rates.admit_invitations(organizer, len(guests))
