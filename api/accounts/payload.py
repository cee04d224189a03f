"""Changing the caller's account, and answering with what came of it."""

from collections.abc import Awaitable, Callable

import strawberry
from strawberry import field

from api.common.context import Info
from api.common.refusals import Refusal
from api.players.player import Player
from domain.refusals import Refused
from infra.accounts.accounts import Viewer


@strawberry.type(description="What came of a change to the caller's account.")
class AccountPayload:
    player: Player | None = field(default=None, description="The caller. Null on a refusal.")
    refusal: Refusal | None = field(default=None, description="Null on success.")


async def change_account(
    info: Info, change: Callable[[Viewer], Awaitable[None]], *, may_be_read_only: bool = False
) -> AccountPayload:
    try:
        viewer = await info.context.caller(may_be_read_only=may_be_read_only)
        await change(viewer)
    except Refused as refused:
        return AccountPayload(refusal=Refusal.of(refused))
    return AccountPayload(player=Player.of(viewer.player_id))
