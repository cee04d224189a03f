"""The caller's own account: reading, changing and deleting it."""

import strawberry
from strawberry import field

from api.accounts.payload import AccountPayload, change_account
from api.accounts.signing_in import PASSWORD_LENGTH
from api.accounts.tokens import TokenConnection, page_of_tokens
from api.common.context import Info
from api.common.fields import given, mutation, optional, resolver
from api.common.paging import After, First
from api.players.player import Player
from api.usecases import accounts
from infra.accounts.accounts import Viewer

_CURRENT_PASSWORD = "Needed if the account has a password."


@strawberry.type(description="What only its owner can see of an account.")
class Account:
    viewer: strawberry.Private[Viewer]

    @resolver("What everyone can see of it.")
    def player(self) -> Player:
        return Player.of(self.viewer.player_id)

    @resolver("Without one, its tokens are its only keys.")
    async def has_password(self, info: Info) -> bool:
        return await info.context.services.accounts.has_password(self.viewer.player_id)

    @resolver("Those that are neither revoked nor expired, oldest first.")
    async def tokens(
        self, info: Info, first: First = 20, after: After = strawberry.UNSET
    ) -> TokenConnection:
        return await page_of_tokens(info, self.viewer, first, given(after))


@strawberry.input(description="A first or a new password.")
class SetPasswordInput:
    new_password: str = field(description=f"{PASSWORD_LENGTH}.")
    current_password: str | None = optional(_CURRENT_PASSWORD)
    keep_other_tokens: bool = field(
        default=False, description="Otherwise, replacing a password revokes every other token."
    )


@strawberry.input(description="A change to what everyone sees of the caller.")
class UpdateAccountInput:
    is_bot: bool | None = optional("Whether a program plays for this account.")


@strawberry.input(description="The proof that deleting is the owner's wish.")
class DeleteAccountInput:
    password: str | None = optional(_CURRENT_PASSWORD)


@strawberry.type
class AccountQueries:
    @resolver("The caller's account. Null without a valid token.")
    async def account(self, info: Info) -> Account | None:
        viewer = await info.context.viewer()
        return Account(viewer=viewer) if viewer else None


@strawberry.type
class AccountMutations:
    @mutation("Set or change the caller's password. A token that expires cannot.")
    async def set_password(self, info: Info, input: SetPasswordInput) -> AccountPayload:
        return await change_account(
            info,
            accounts.set_password,
            input.new_password,
            given(input.current_password),
            keep_other_tokens=input.keep_other_tokens,
        )

    @mutation("Change the caller's account. What is left out stays as it is.")
    async def update_account(self, info: Info, input: UpdateAccountInput) -> AccountPayload:
        return await change_account(info, accounts.update_account, is_bot=given(input.is_bot))

    @mutation(
        "Erase the caller's name, password, tokens and lobby titles for good, resign from running "
        "matches and leave lobbies. Records stay verifiable. A token that expires cannot."
    )
    async def delete_account(self, info: Info, input: DeleteAccountInput) -> AccountPayload:
        return await change_account(info, accounts.delete_account, given(input.password))
