"""What every request passes first: finding its client, and that client's turn and rate."""

import math
from typing import Final

from starlette.requests import HTTPConnection
from starlette.responses import JSONResponse, Response
from starlette.types import ASGIApp, Receive, Scope, Send

from api.execution.errors import RequestError
from api.limits.addresses import client_address
from api.services import Services
from domain.refusals import Refused
from infra.concurrency.clients import CLIENT, IS_MOVE

_COUNTED_APART: Final = {"graphql", "healthz", "readyz"}  # so that no download costs a move


class Admission:
    """ASGI middleware that counts each request against its address, whatever its path."""

    def __init__(self, app: ASGIApp, services: Services) -> None:
        self._app = app
        self._limits = services.limits
        self._rates = services.rates

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        IS_MOVE.set(True)
        refusal = await self._admit(scope) if self._limits.rate_limit else None
        await (refusal or self._app)(scope, receive, send)

    async def _admit(self, scope: Scope) -> Response | None:
        address = client_address(HTTPConnection(scope), self._limits.trusted_proxies)
        CLIENT.set(client := self._rates.client(address))
        await client.moves.turn()
        name = scope["path"].rstrip("/").rpartition("/")[2]
        try:
            self._rates.admit_request(address, name if name in _COUNTED_APART else "")
        except Refused as refused:
            wait = {"Retry-After": str(math.ceil(refused.retry_after or 1))}
            return JSONResponse({"errors": RequestError.of(refused).errors}, 429, wait)
        return None
