"""What the routes that send records have in common."""

from collections.abc import Awaitable, Callable
from typing import Final

from starlette.requests import Request
from starlette.types import Receive, Scope, Send

from api.common.bearer import bearer_token
from api.common.reads import ClientGone, deliver, while_connected
from api.limits.addresses import client_address
from api.routes.failures import EXPECTED, failure_response
from api.services import Services

OPERATIONS_PER_DOWNLOAD: Final = 10


class Download:
    """An ASGI application that counts a request, and runs `answer` while the client listens."""

    def __init__(self, answer: Callable[[Services, str, Request, Send], Awaitable[None]]) -> None:
        self._answer = answer

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = Request(scope)
        services: Services = request.app.state.services
        address = client_address(request, services.limits.trusted_proxies)
        try:
            async with while_connected(receive):
                await services.rates.admit_operation(address, None, OPERATIONS_PER_DOWNLOAD)
                await services.visibility.admit(bearer_token(request.headers.get("authorization")))
                await self._answer(services, address, request, send)
        except ClientGone:
            pass
        except EXPECTED as problem:
            await deliver(failure_response(problem), send)
