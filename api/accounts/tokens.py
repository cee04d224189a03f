"""Named tokens: listing, creating and revoking them."""

from datetime import datetime
from functools import partial
from typing import Self

import strawberry
from strawberry import field

from api.accounts.payload import AccountPayload, change_account
from api.common.context import Info
from api.common.enums import publish_enum
from api.common.fields import given, mutation, optional
from api.common.paging import (
    CountedConnection,
    check_page_size,
    decode_time_cursor,
    page_of,
    place_by_time,
)
from api.common.refusals import Refusal
from api.usecases import accounts
from domain.refusals import Refused
from infra.accounts import tokens
from infra.accounts.accounts import REVOCATION_SECONDS, Viewer
from infra.accounts.names import MAX_NAME
from infra.accounts.tokens import TokenScope

publish_enum(
    TokenScope,
    "What a token may do.",
    FULL="Everything that its owner may.",
    READ_ONLY="Queries and subscriptions as its owner, and revoking itself.",
    PLAY="What READ_ONLY may, all that playing needs, and webhooks for its player's matches.",
)


@strawberry.type(description="A key to an account, without its secret.")
class Token:
    id: strawberry.ID = field(description="What `revokeToken` takes. It is not the secret.")
    name: str = field(description="Its owner's label, its app, or `sign-up` or `log-in`.")
    scope: TokenScope = field(description="What it may do.")
    created_at: datetime = field(description="When it was made.")
    expires_at: datetime | None = field(description="Null if it lasts until it is revoked.")
    app: str | None = field(description="The app that got it by OAuth, if one did.")
    is_current: bool = field(description="Whether this operation came with it.")

    @classmethod
    def of(cls, token: tokens.Token, *, is_current: bool) -> Self:
        return cls(**token._asdict(), is_current=is_current)


@strawberry.type(description="A page of tokens, oldest first.")
class TokenConnection(CountedConnection[Token]):
    pass


async def page_of_tokens(
    info: Info, viewer: Viewer, first: int, after: str | None
) -> TokenConnection:
    """One page of the viewer's valid tokens, oldest first."""
    check_page_size(first)
    accounts = info.context.services.accounts
    found = await accounts.tokens_shown_to(viewer, first + 1, decode_time_cursor("tokens", after))
    return TokenConnection.of(
        page_of(
            "tokens", found, first, after, lambda each: place_by_time(each.created_at, each.id)
        ),
        lambda token: Token.of(token, is_current=token.id == viewer.token_id),
        count=partial(accounts.count_tokens_shown_to, viewer),
    )


@strawberry.input(description="A new token.")
class CreateTokenInput:
    name: str = field(description=f"A label of up to {MAX_NAME} characters, such as `laptop`.")
    scope: TokenScope = field(default=TokenScope.FULL, description="What it may do.")
    expires_at: datetime | None = optional("Left out, it lasts until it is revoked.")


@strawberry.input(description="One of the caller's tokens.")
class RevokeTokenInput:
    token_id: strawberry.ID = field(description="Its `Token.id`.")


@strawberry.type(description="A new token, or a refusal.")
class CreateTokenPayload:
    token: str | None = field(default=None, description="The secret, shown this once.")
    details: Token | None = field(default=None, description="As `Account.tokens` lists it.")
    refusal: Refusal | None = field(default=None, description="Null on success.")


@strawberry.type
class TokenMutations:
    @mutation("Make another token for the caller's account. A token that expires cannot.")
    async def create_token(self, info: Info, input: CreateTokenInput) -> CreateTokenPayload:
        try:
            details, secret = await info.context.run(
                accounts.create_token, input.name, input.scope, given(input.expires_at)
            )
        except Refused as refused:
            return CreateTokenPayload(refusal=Refusal.of(refused))
        return CreateTokenPayload(token=secret, details=Token.of(details, is_current=False))

    @mutation(
        f"Every replica refuses the token's operations within {REVOCATION_SECONDS} seconds. "
        "Revoking another than the caller's own takes a lasting FULL token."
    )
    async def revoke_token(self, info: Info, input: RevokeTokenInput) -> AccountPayload:
        return await change_account(info, accounts.revoke_token, input.token_id)
