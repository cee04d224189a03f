"""What moderators and the operator do for the whole server: invite newcomers, and announce."""

from datetime import datetime

from api.services import Services
from api.usecases.permissions import Caller, Role, requires
from infra.accounts.invites import Invite
from infra.ids import parse_id


@requires(Role.MODERATOR)
async def create_invite(
    services: Services, caller: Caller, uses: int, days: int
) -> tuple[Invite, str]:
    """Makes an invitation to register, and gives its code this once."""
    return await services.site.invites.create(caller.player, uses, days)


@requires(Role.MODERATOR)
async def list_invites(
    services: Services, caller: Caller, limit: int | None, before: tuple[datetime, str] | None
) -> list[Invite]:
    """The invitations that can still be used, newest first."""
    return await services.site.invites.page(limit, before)


@requires(Role.MODERATOR)
async def withdraw_invite(services: Services, caller: Caller, id: str) -> None:
    """Ends an invitation. The accounts that were made with it stay."""
    await services.site.invites.withdraw(parse_id(id) or "")


@requires(Role.MODERATOR)
async def announce(services: Services, caller: Caller, text: str) -> None:
    """Puts a line before every player. An empty one takes it down."""
    await services.site.announcement.replace(text)
