"""Changing the caller's account, and answering with what came of it."""

from collections.abc import Awaitable
from typing import ParamSpec

import strawberry
from strawberry import field

from api.accounts.reset import ResetPayload
from api.common.context import Info
from api.common.refusals import Refusal
from api.players.player import Player
from api.usecases.permissions import UseCase
from domain.refusals import Refused
from infra.accounts.credentials import Reset

P = ParamSpec("P")


@strawberry.type(description="What came of a change to the caller's account.")
class AccountPayload(ResetPayload):
    player: Player | None = field(
        default=None, description="The caller, if any. Null on a refusal."
    )
    refusal: Refusal | None = field(default=None, description="Null on success.")


async def change_account(
    info: Info, use_case: UseCase[P, Awaitable[Reset | None]], *args: P.args, **kwargs: P.kwargs
) -> AccountPayload:
    """Runs a use case for the caller, and answers with the caller or the refusal."""
    caller = await info.context.caller()
    try:
        reset = await use_case(info.context.services, caller, *args, **kwargs)
    except Refused as refused:
        return AccountPayload(refusal=Refusal.of(refused))
    return AccountPayload(player=Player.of(caller.player) if caller.player else None).after(reset)
