"""Blocking a player, and lifting the block."""

from collections.abc import Collection

from api.services import Services
from api.usecases.permissions import Caller, Role, requires
from domain.match.bot_players import ALL_BOTS
from domain.match.ids import PlayerId
from domain.reasons import Reason
from domain.refusals import Refused


@requires(Role.MANAGER)
async def block_player(services: Services, caller: Caller, player_id: PlayerId) -> None:
    """Keeps a player out of the caller's tables, quick matches, rematches and chat."""
    await require_other_player(services, caller, player_id)
    await services.community.blocks.add(caller.token_holder, player_id)


@requires(Role.MANAGER)
async def unblock_player(services: Services, caller: Caller, player_id: PlayerId) -> None:
    """Lifts the caller's block of a player, if there is one."""
    await services.community.blocks.lift(caller.id, player_id)


async def require_no_block(
    services: Services, player_id: PlayerId, others: Collection[PlayerId], otherwise: Reason
) -> None:
    """Raises `Refused` if a block, in either direction, keeps the player from one of the others.

    Nobody is told that they are blocked, so `otherwise` must be a reason that other causes share.
    """
    if not (await services.community.blocks.estranged(player_id)).isdisjoint(others):
        is_their_own = await services.community.blocks.blocked_among(player_id, others)
        raise Refused(Reason.KEPT_APART if is_their_own else otherwise)


async def require_other_player(services: Services, caller: Caller, player_id: PlayerId) -> None:
    """Raises `Refused` unless the id is that of someone else's account."""
    if player_id == caller.id or player_id in ALL_BOTS:
        raise Refused(Reason.NOT_ANOTHER_PLAYER)
    profile = (await services.accounts.profiles([player_id])).get(player_id)
    if profile is None or profile.is_deleted:
        raise Refused(Reason.NO_SUCH_PLAYER)
