"""Charging all the work that a connection causes to its address."""

from starlette.requests import HTTPConnection
from starlette.types import ASGIApp, Receive, Scope, Send

from api.limits.addresses import client_address
from api.services import Services
from api.transport.request import bearer_token
from infra.scheduling.bills import BILL, Bill
from infra.scheduling.pacing import pace


class PacedClients:
    """ASGI middleware. A request is in the lane of moves until it turns out to be a read."""

    def __init__(self, app: ASGIApp, services: Services) -> None:
        self._app = app
        self._scheduler = services.load.scheduler
        self._trusted_proxies = services.limits.trusted_proxies

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def serve() -> None:
            await self._app(scope, receive, send)

        connection = HTTPConnection(scope)
        share = self._scheduler.share_of(
            client_address(connection, self._trusted_proxies), is_for_moves=True
        )
        BILL.set(Bill(share, bearer_token(connection.headers.get("authorization"))))
        await pace(self._scheduler, serve())
