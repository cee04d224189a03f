"""A player's consent to an app that asks for a token, or their refusal."""

from api.services import Services
from api.usecases.permissions import Caller, Role, requires
from infra.oauth.apps import AppRequest, Consent, Endpoint
from infra.oauth.messages import Answer


@requires(Role.OWNER)
async def authorize_app(services: Services, caller: Caller, query: str) -> str:
    """Agrees to an authorization request. Returns the app's address, with its code."""
    return await services.apps.decide(query, _consent(services, caller))


@requires(Role.ANYONE)
async def refuse_app(services: Services, caller: Caller, query: str) -> str:
    """Returns the app's address, with the error that tells it of the no."""
    return await services.apps.decide(query, None)


@requires(Role.ANYONE)
async def look_up_device(services: Services, caller: Caller, user_code: str) -> AppRequest:
    """What the device that shows this code asks for. Each call counts as a guess."""
    await services.rates.admit_device_code(caller.address, caller.player)
    return await services.apps.device_request(user_code)


@requires(Role.OWNER)
async def authorize_device(services: Services, caller: Caller, user_code: str) -> None:
    """Lets the device that shows this code have its token."""
    await services.rates.admit_device_code(caller.address, caller.player)
    await services.apps.decide_device(user_code, _consent(services, caller))


@requires(Role.ANYONE)
async def refuse_device(services: Services, caller: Caller, user_code: str) -> None:
    """Tells the device that shows this code to stop asking."""
    await services.rates.admit_device_code(caller.address, caller.player)
    await services.apps.decide_device(user_code, None)


@requires(Role.ANYONE)
async def answer_app(
    services: Services, caller: Caller, endpoint: Endpoint, form: str, base_url: str
) -> Answer:
    """Answers an app that asks for a device code or a token, or revokes one."""
    if endpoint is Endpoint.DEVICE:
        await services.rates.admit_device_code(caller.address)
    return await services.apps.answer(endpoint, form, base_url)


def _consent(services: Services, caller: Caller) -> Consent:
    limits = services.limits
    return Consent(caller.token_holder, limits.max_account_tokens if limits.rate_limit else None)
