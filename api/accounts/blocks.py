"""Blocking a player, and lifting the block."""

import strawberry
from strawberry import field

from api.accounts.payload import AccountPayload, change_account
from api.common.context import Info
from api.common.fields import mutation
from api.usecases import relations
from infra.ids import NO_PLAYER, parse_player_id


@strawberry.input(description="Keeping away from a player.")
class BlockPlayerInput:
    player_id: strawberry.ID = field(description="The player, who is not told.")


@strawberry.input(description="Lifting a block.")
class UnblockPlayerInput:
    player_id: strawberry.ID = field(description="One of `Account.blockedPlayers`.")


@strawberry.type
class BlockMutations:
    @mutation(
        "The player gets no seat at the caller's tables, and no quick match or rematch with the "
        "caller. Neither sees the other's messages."
    )
    async def block_player(self, info: Info, input: BlockPlayerInput) -> AccountPayload:
        player_id = parse_player_id(input.player_id) or NO_PLAYER
        return await change_account(info, relations.block_player, player_id)

    @mutation("Lift the caller's block of a player, if there is one.")
    async def unblock_player(self, info: Info, input: UnblockPlayerInput) -> AccountPayload:
        player_id = parse_player_id(input.player_id) or NO_PLAYER
        return await change_account(info, relations.unblock_player, player_id)
