"""The caller's own account: reading, changing and deleting it."""

from functools import partial

import strawberry
from strawberry import field

from api.accounts.payload import AccountPayload, change_account
from api.accounts.reset import new_recovery_code_field
from api.accounts.signing_in import PASSWORD_LENGTH, REQUEST_SECRET
from api.accounts.tokens import TokenConnection, page_of_tokens
from api.common.context import Info
from api.common.fields import given, mutation, optional, resolver
from api.common.paging import After, First
from api.common.refusals import Refusal
from api.players.player import Player, PlayerConnection, page_of_players
from api.usecases import accounts
from domain.refusals import Refused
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
        return await info.context.services.accounts.credentials.has_password(self.viewer.player_id)

    @resolver("Whether a recovery code has been made, and still works.")
    async def has_recovery_code(self, info: Info) -> bool:
        return await info.context.services.accounts.credentials.has_recovery_code(
            self.viewer.player_id
        )

    @resolver("A moderator chose its name. The one before still works for logging in.")
    async def was_renamed(self, info: Info) -> bool:
        return await info.context.services.accounts.has_imposed_name(self.viewer.player_id)

    @resolver("The operator has appointed its owner. Moderating takes a lasting FULL token.")
    async def is_moderator(self, info: Info) -> bool:
        return await info.context.services.community.moderation.is_moderator(self.viewer.player_id)

    @resolver("Those whom it has blocked, by their ids.")
    async def blocked_players(
        self, info: Info, first: First = 20, after: After = strawberry.UNSET
    ) -> PlayerConnection:
        blocks, owner = info.context.services.community.blocks, self.viewer.player_id
        read, count = partial(blocks.page, owner), partial(blocks.count, owner)
        return await page_of_players("blocked", first, after, read, count)

    @resolver(
        "Those that are neither revoked nor expired. A PLAY token, and an app's, sees only itself."
    )
    async def tokens(
        self, info: Info, first: First = 20, after: After = strawberry.UNSET
    ) -> TokenConnection:
        return await page_of_tokens(info, self.viewer, first, given(after))


@strawberry.input(description="A first or a new password.")
class SetPasswordInput:
    new_password: str = field(description=f"{PASSWORD_LENGTH}.")
    current_password: str | None = optional(_CURRENT_PASSWORD)
    keep_other_tokens: bool = field(
        default=False,
        description="Keep the other tokens, and the webhooks that a kept token has made.",
    )
    new_recovery_code: bool = new_recovery_code_field()
    request_secret: str | None = optional(REQUEST_SECRET)


@strawberry.input(description="The proof that a recovery code is the owner's wish.")
class CreateRecoveryCodeInput:
    password: str | None = optional(_CURRENT_PASSWORD)


@strawberry.type(description="A new recovery code, or a refusal.")
class RecoveryCodePayload:
    code: str | None = field(default=None, description="Shown this once; only its hash is kept.")
    refusal: Refusal | None = field(default=None, description="Null on success.")


@strawberry.input(description="A change to what everyone sees of the caller.")
class UpdateAccountInput:
    name: str | None = optional("A new name, a few times a day. A token that expires cannot.")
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
    @mutation(
        "Set or change the caller's password. That ends the other tokens, the webhooks and the "
        "recovery code. A token that expires cannot."
    )
    async def set_password(self, info: Info, input: SetPasswordInput) -> AccountPayload:
        return await change_account(
            info,
            accounts.set_password,
            input.new_password,
            given(input.current_password),
            keep_other_tokens=input.keep_other_tokens,
            with_code=input.new_recovery_code,
            secret=given(input.request_secret),
        )

    @mutation(
        "Make a code for `recoverAccount`, in place of any other. A token that expires cannot."
    )
    async def create_recovery_code(
        self, info: Info, input: CreateRecoveryCodeInput
    ) -> RecoveryCodePayload:
        try:
            code = await info.context.run(accounts.create_recovery_code, given(input.password))
        except Refused as refused:
            return RecoveryCodePayload(refusal=Refusal.of(refused))
        return RecoveryCodePayload(code=code)

    @mutation("Change the caller's account. What is left out stays as it is.")
    async def update_account(self, info: Info, input: UpdateAccountInput) -> AccountPayload:
        return await change_account(
            info, accounts.update_account, name=given(input.name), is_bot=given(input.is_bot)
        )

    @mutation(
        "Erase the caller's name, keys, messages and lobby titles for good, resign from running "
        "matches and leave lobbies. Records stay verifiable. A token that expires cannot."
    )
    async def delete_account(self, info: Info, input: DeleteAccountInput) -> AccountPayload:
        return await change_account(info, accounts.delete_account, given(input.password))
