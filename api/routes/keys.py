"""The public keys that check receipts and checkpoints."""

from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from api.common.reads import reading
from api.limits import prices
from api.limits.addresses import client_address
from api.routes.failures import EXPECTED, failure_response
from api.services import Services
from infra.proofs.signatures import KEYS_PATH


async def public_keys(request: Request) -> Response:
    """The JWK set. No cache may keep it, since a new key signs at once."""
    services: Services = request.app.state.services
    address = client_address(request, services.limits.trusted_proxies)
    try:
        await services.rates.admit_operation(address, None, 1)
        async with reading(services, address, prices.PAGE):
            keys = await services.store.database.in_reader(
                services.proofs.signer.keyring.public_keys
            )
    except EXPECTED as problem:
        return failure_response(problem)
    return JSONResponse({"keys": keys}, headers={"Cache-Control": "no-cache"})


ROUTES = [Route(KEYS_PATH, public_keys)]
