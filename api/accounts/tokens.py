"""Named tokens: listing, creating and revoking them."""

from datetime import datetime
from typing import Annotated, NamedTuple, Self

import msgspec
import strawberry
from strawberry import field

from api.accounts.payload import AccountPayload, change_account
from api.common.context import Info
from api.common.enums import publish_enum
from api.common.fields import given, mutation, optional
from api.common.paging import PageInfo, check_page_size, decode_cursor, page_of
from api.common.refusals import Refusal
from api.usecases import accounts
from domain.refusals import Refused
from infra.accounts import tokens
from infra.accounts.accounts import REVOCATION_SECONDS, Viewer
from infra.accounts.names import MAX_NAME
from infra.accounts.tokens import TokenScope
from infra.database.microseconds import from_microseconds, to_microseconds

publish_enum(
    TokenScope,
    "What a token may do.",
    FULL="Everything that its owner may.",
    READ_ONLY="Queries and subscriptions as its owner, and revoking itself.",
)


class _TokenCursor(NamedTuple):
    """What a cursor holds: when a token was made, and its id."""

    microseconds: Annotated[int, msgspec.Meta(ge=0, le=2**57)]
    id: str


@strawberry.type(description="A key to an account, without its secret.")
class Token:
    id: strawberry.ID = field(description="What `revokeToken` takes. It is not the secret.")
    name: str = field(description="Its owner's label, or `sign-up` or `log-in`.")
    scope: TokenScope = field(description="What it may do.")
    created_at: datetime = field(description="When it was made.")
    expires_at: datetime | None = field(description="Null if it lasts until it is revoked.")
    is_current: bool = field(description="Whether this operation came with it.")

    @classmethod
    def of(cls, token: tokens.Token, *, is_current: bool) -> Self:
        return cls(**token._asdict(), is_current=is_current)


@strawberry.type(description="A page of tokens.")
class TokenConnection:
    nodes: list[Token] = field(description="The tokens of this page.")
    page_info: PageInfo = field(description="How to get the next one.")


async def page_of_tokens(
    info: Info, viewer: Viewer, first: int, after: str | None
) -> TokenConnection:
    """One page of the viewer's valid tokens, oldest first."""
    check_page_size(first)
    cursor = decode_cursor("tokens", after, _TokenCursor)
    start = (from_microseconds(cursor.microseconds), cursor.id) if cursor else None
    found = await info.context.services.accounts.tokens_of(viewer.player_id, first + 1, start)
    page, page_info = page_of("tokens", found, first, _place)
    return TokenConnection(
        nodes=[Token.of(token, is_current=token.id == viewer.token_id) for token in page],
        page_info=page_info,
    )


def _place(token: tokens.Token) -> _TokenCursor:
    return _TokenCursor(to_microseconds(token.created_at), token.id)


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
        "A token that expires, or can only read, can revoke only itself."
    )
    async def revoke_token(self, info: Info, input: RevokeTokenInput) -> AccountPayload:
        return await change_account(info, accounts.revoke_token, input.token_id)
