"""Making, listing, testing and deleting one's webhooks."""

from collections.abc import Collection
from datetime import datetime

from api.services import Services
from api.usecases.permissions import Caller, Role, requires
from domain.match.request import check_request_id
from domain.reasons import Reason
from domain.refusals import Refused
from infra.ids import new_id
from infra.webhooks.addresses import clean_url
from infra.webhooks.deliveries import TEST, Delivery
from infra.webhooks.webhooks import Topic, Webhook


@requires(Role.PLAYER)
async def create_webhook(
    services: Services, caller: Caller, url: str, topics: Collection[Topic], request_id: str | None
) -> Webhook:
    """Makes a webhook. Unless the caller's token is lasting and FULL, it ends with that token."""
    check_request_id(request_id)
    if not topics:
        raise Refused(Reason.WEBHOOK_NEEDS_TOPIC)
    if Topic.RESULT in topics and Role.OWNER not in caller.roles:
        raise Refused(Reason.RESULTS_NEED_FULL_TOKEN)
    limits = services.limits
    url = clean_url(url, limits.webhook_allowed_networks)
    await services.rates.admit_webhook_change(caller.address, caller.id)
    if limits.rate_limit and Topic.RESULT in topics:
        await services.accounts.origins.note(caller.id, caller.address)
    most = limits.max_account_webhooks if limits.rate_limit else None
    return await services.webhooks.create(caller.token_holder, url, topics, request_id, most)


@requires(Role.READER)
async def list_webhooks(
    services: Services, caller: Caller, limit: int, after: tuple[datetime, str] | None
) -> list[Webhook]:
    """All of the account's for a lasting FULL token, and for any other those that it made."""
    return await services.webhooks.page(caller.token_holder, limit, after)


@requires(Role.PLAYER)
async def send_test(services: Services, caller: Caller, webhook_id: str) -> Webhook:
    """Queues a test. If it gets through, a webhook that was switched off is on again."""
    webhook = await services.webhooks.find(caller.token_holder, webhook_id)
    await services.rates.admit_webhook_change(caller.address, caller.id)
    test = Delivery.new(webhook.id, new_id(), TEST, services.now(), {"matchId": None})
    await services.webhooks.outbox.add([test])
    return webhook


@requires(Role.PLAYER)
async def delete_webhook(services: Services, caller: Caller, webhook_id: str) -> Webhook:
    """Deletes a webhook, with all that still waits for it."""
    webhook = await services.webhooks.find(caller.token_holder, webhook_id)
    await services.webhooks.remove(webhook)
    return webhook
