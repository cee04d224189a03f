"""Having alerts pushed to one's browser."""

from api.services import Services
from api.usecases.permissions import Caller, Role, requires
from infra.webhooks.addresses import clean_url
from infra.webhooks.web_push import BrowserKeys


@requires(Role.PLAYER)
async def subscribe_to_push(
    services: Services, caller: Caller, endpoint: str, keys: BrowserKeys
) -> None:
    """Gives the caller's token this subscription, unless it has it already."""
    endpoint = clean_url(endpoint, services.limits.webhook_allowed_networks)
    keys.check()
    if not await services.push.has(caller.token_holder, endpoint, keys):
        await services.rates.admit_webhook_change(caller.address, caller.id)
        await services.push.add(caller.token_holder, endpoint, keys)


@requires(Role.PLAYER)
async def unsubscribe_from_push(services: Services, caller: Caller) -> None:
    """Ends the subscription of the caller's token, if it has one."""
    await services.push.remove(caller.token_holder)
