"""Web Push, for alerts that reach a browser whose page is closed."""

import strawberry
from strawberry import field

from api.accounts.payload import AccountPayload, change_account
from api.common.context import Info
from api.common.fields import mutation, optional, resolver
from api.usecases import push
from infra.webhooks.web_push import BrowserKeys, public_key


@strawberry.input(description="A browser's `PushSubscription`, as its `toJSON()` has it.")
class SubscribeToPushInput:
    endpoint: str = field(description="The rule for a webhook's address holds for it.")
    p256dh: str = field(description="The browser's public key.")
    auth: str = field(description="Its authentication secret.")


@strawberry.input(description="Ending the push subscription of the caller's token.")
class UnsubscribeFromPushInput:
    request_id: str | None = optional("Not needed: a repeat does no harm.")


@strawberry.type
class PushQueries:
    @resolver("The `applicationServerKey` to subscribe with, in base64url.")
    async def push_key(self, info: Info) -> str:
        return public_key(await info.context.services.push.key())


@strawberry.type
class PushMutations:
    @mutation(
        "Have the caller's turns, invitations and new matches pushed to a browser. A token has one "
        "subscription, which ends with it. A repeat does no harm."
    )
    async def subscribe_to_push(self, info: Info, input: SubscribeToPushInput) -> AccountPayload:
        keys = BrowserKeys(input.p256dh, input.auth)
        return await change_account(info, push.subscribe_to_push, input.endpoint, keys)

    @mutation("Push nothing more for the caller's token.")
    async def unsubscribe_from_push(
        self, info: Info, input: UnsubscribeFromPushInput
    ) -> AccountPayload:
        return await change_account(info, push.unsubscribe_from_push)
