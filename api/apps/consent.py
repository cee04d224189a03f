"""What the consent screens ask and call."""

import re
from typing import Annotated, Final

import strawberry
from strawberry import argument, field

from api.accounts.payload import AccountPayload, change_account
from api.common.context import Info
from api.common.fields import mutation, resolver
from api.common.refusals import Refusal
from api.usecases import apps
from domain.refusals import Refused
from infra.accounts.tokens import TokenScope

_REQUEST: Final = "The query string of the app's authorization request."
_USER_CODE: Final = "What the device shows, in any letter case and spacing."
_APPROVE: Final = "False tells the app that the player said no."


@strawberry.type(description="What a consent screen shows.")
class AppRequest:
    app: str = field(
        description="Its redirect's origin or own scheme, or `device:` and what a device calls "
        "itself. Treat it as text, never as markup."
    )
    scope: TokenScope = field(description="Of the token that it asks for.")


@strawberry.input(description="A player's answer to an app.")
class AuthorizeAppInput:
    request: str = field(description=_REQUEST)
    approve: bool = field(default=True, description=f"{_APPROVE} That needs no token.")


@strawberry.input(description="A player's answer to a device.")
class AuthorizeDeviceInput:
    user_code: str = field(description=_USER_CODE)
    approve: bool = field(default=True, description=_APPROVE)


@strawberry.type(description="The way back to an app, or a refusal.")
class AuthorizeAppPayload:
    redirect_url: str | None = field(default=None, description="Where to send the player.")
    refusal: Refusal | None = field(default=None, description="Null on success.")


@strawberry.type
class ConsentQueries:
    @resolver("Which app asks, and for what. An INVALID_INPUT error if its request is not valid.")
    async def app_request(
        self, info: Info, request: Annotated[str, argument(description=_REQUEST)]
    ) -> AppRequest:
        found = await info.context.services.apps.request(_query_in(request))
        return AppRequest(**found._asdict())

    @resolver("Which device asks, and for what. A NOT_FOUND error if none waits with this code.")
    async def device_request(
        self, info: Info, user_code: Annotated[str, argument(description=_USER_CODE)]
    ) -> AppRequest:
        found = await info.context.run(apps.look_up_device, user_code)
        return AppRequest(**found._asdict())


@strawberry.type
class ConsentMutations:
    @mutation(
        "What the consent screen calls once the player agrees. It takes a lasting FULL token."
    )
    async def authorize_app(self, info: Info, input: AuthorizeAppInput) -> AuthorizeAppPayload:
        decide = apps.authorize_app if input.approve else apps.refuse_app
        try:
            return AuthorizeAppPayload(
                redirect_url=await info.context.run(decide, _query_in(input.request))
            )
        except Refused as refused:
            return AuthorizeAppPayload(refusal=Refusal.of(refused))

    @mutation("Answer a device that asks for a token. A yes takes a lasting FULL token.")
    async def authorize_device(self, info: Info, input: AuthorizeDeviceInput) -> AccountPayload:
        decide = apps.authorize_device if input.approve else apps.refuse_device
        return await change_account(info, decide, input.user_code)


def _query_in(text: str) -> str:
    """The query string, also if it comes with its `?`, or with the whole address."""
    return re.sub(r"^[^=?]*\?", "", text.strip())
