"""Webhooks, and their recent deliveries."""

from collections.abc import Awaitable
from datetime import datetime
from functools import partial
from typing import Annotated, Final

import strawberry
from strawberry import UNSET, argument, field

from api.common.context import Info
from api.common.enums import publish_enum
from api.common.fields import given, mutation, optional, resolver
from api.common.paging import (
    After,
    CountedConnection,
    First,
    check_page_size,
    decode_time_cursor,
    page_of,
    place_by_time,
)
from api.common.refusals import Refusal
from api.usecases import webhooks as use_cases
from domain.refusals import Refused
from infra.webhooks import webhooks
from infra.webhooks.deliveries import Delivery
from infra.webhooks.outbox import RECENT
from infra.webhooks.webhooks import Topic

_CURSOR: Final = "webhooks"

publish_enum(
    Topic,
    "What a webhook hears of. More topics may be added.",
    name="WebhookTopic",
    YOUR_TURN="Its player is on turn. It comes once a turn.",
    MATCH_STARTED="A match of its player's has begun.",
    MATCH_ENDED="A match of its player's was finished or cancelled.",
    INVITED="A table waits for its player to join.",
    WITHDRAWN="Its player ran out of time without a move, and so is out of a tournament.",
    RESULT="Any match on the server was finished. It takes a lasting FULL token.",
)


@strawberry.type(description="One message to a webhook.")
class WebhookDelivery:
    stored: strawberry.Private[Delivery]

    @resolver("Its `webhook-id` header, which is the same at every attempt.")
    def id(self) -> strawberry.ID:
        return strawberry.ID(self.stored.id)

    @resolver("A `WebhookTopic`, or TEST.")
    def type(self) -> str:
        return self.stored.type

    @resolver("The JSON that is sent.")
    def body(self) -> str:
        return self.stored.body

    @resolver("When its event happened.")
    def created_at(self) -> datetime:
        return self.stored.created_at

    @resolver("The receiver has answered with a status from 200 to 299.")
    def is_delivered(self) -> bool:
        return self.stored.due_at is None and self.stored.problem is None

    @resolver("How often it has been sent.")
    def attempts(self) -> int:
        return self.stored.attempts

    @resolver("The HTTP status of the last answer. Null if none came.")
    def status_code(self) -> int | None:
        return self.stored.status_code

    @resolver("What went wrong at the last attempt, if anything.")
    def problem(self) -> str | None:
        return self.stored.problem

    @resolver("Null once it is delivered or given up.")
    def next_attempt_at(self) -> datetime | None:
        return self.stored.due_at


@strawberry.type(description="An address that the server posts news to.")
class Webhook:
    id: strawberry.ID = field(description="What `testWebhook` and `deleteWebhook` take.")
    url: str = field(description="As it is called.")
    topics: list[Topic] = field(description="What it hears of.")
    created_at: datetime = field(description="It gets only what has happened since.")
    off_reason: str | None = field(
        description="Why the server switched it off. Null while it is on."
    )

    @classmethod
    def of(cls, webhook: webhooks.Webhook) -> "Webhook":
        return cls(
            id=strawberry.ID(webhook.id),
            url=webhook.url,
            topics=webhook.topics,
            created_at=webhook.created_at,
            off_reason=webhook.off_reason,
        )

    @resolver("The last ones, newest first.")
    async def deliveries(
        self,
        info: Info,
        first: Annotated[int, argument(description=f"How many: 0 to {RECENT}.")] = 20,
    ) -> list[WebhookDelivery]:
        check_page_size(first, RECENT)
        found = await info.context.services.webhooks.outbox.recent(self.id, first)
        return [WebhookDelivery(stored=each) for each in found]


@strawberry.type(description="A page of webhooks, oldest first.")
class WebhookConnection(CountedConnection[Webhook]):
    pass


@strawberry.input(description="A new webhook.")
class CreateWebhookInput:
    url: str = field(
        description="With https, at a public address, unless the operator allows more."
    )
    topics: list[Topic] = field(description="At least one.")
    request_id: str | None = optional(
        "Chosen by the client: up to 128 characters. A repeat returns the first call's answer."
    )


@strawberry.input(description="Sending a test to a webhook.")
class TestWebhookInput:
    webhook_id: strawberry.ID = field(description="Its `Webhook.id`.")


@strawberry.input(description="Deleting a webhook.")
class DeleteWebhookInput:
    webhook_id: strawberry.ID = field(description="Its `Webhook.id`.")


@strawberry.type(description="A webhook, or a refusal.")
class WebhookPayload:
    webhook: Webhook | None = field(default=None, description="Null on a refusal.")
    refusal: Refusal | None = field(default=None, description="Null on success.")


@strawberry.type(description="A new webhook and its secret, or a refusal.")
class CreateWebhookPayload(WebhookPayload):
    secret: str | None = field(default=None, description="Signs each delivery. Shown this once.")


@strawberry.type
class WebhookQueries:
    @resolver("The caller's webhooks. Any token but a lasting FULL one sees only those it made.")
    async def my_webhooks(
        self, info: Info, first: First = 20, after: After = UNSET
    ) -> WebhookConnection:
        check_page_size(first)
        start = decode_time_cursor(_CURSOR, given(after))
        found = await info.context.run(use_cases.list_webhooks, first + 1, start)
        page = page_of(
            _CURSOR, found, first, after, lambda each: place_by_time(each.created_at, each.id)
        )
        count = partial(
            info.context.services.webhooks.count, (await info.context.caller()).token_holder
        )
        return WebhookConnection.of(page, Webhook.of, count=count)


@strawberry.type
class WebhookMutations:
    @mutation(
        "Have news posted to an address. Unless the token is lasting and FULL, it ends with it."
    )
    async def create_webhook(self, info: Info, input: CreateWebhookInput) -> CreateWebhookPayload:
        try:
            made = await info.context.run(
                use_cases.create_webhook, input.url, input.topics, given(input.request_id)
            )
        except Refused as refused:
            return CreateWebhookPayload(refusal=Refusal.of(refused))
        return CreateWebhookPayload(webhook=Webhook.of(made), secret=made.secret)

    @mutation(
        "Send a TEST, once; `deliveries` shows what came of it. A success switches it on again."
    )
    async def test_webhook(self, info: Info, input: TestWebhookInput) -> WebhookPayload:
        return await _payload(info.context.run(use_cases.send_test, input.webhook_id))

    @mutation("Delete a webhook, with all that still waits for it.")
    async def delete_webhook(self, info: Info, input: DeleteWebhookInput) -> WebhookPayload:
        return await _payload(info.context.run(use_cases.delete_webhook, input.webhook_id))


async def _payload(attempt: Awaitable[webhooks.Webhook]) -> WebhookPayload:
    try:
        return WebhookPayload(webhook=Webhook.of(await attempt))
    except Refused as refused:
        return WebhookPayload(refusal=Refusal.of(refused))
