"""The probes that a load balancer and Kubernetes ask for."""

import asyncio
from collections.abc import Awaitable
from typing import Final

from sqlalchemy import select
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Route

from api.services import Services
from infra.errors import StorageUnavailable

PROBE_SECONDS: Final = 2.0


async def alive(request: Request) -> Response:
    """The liveness probe: 200 for as long as the process answers."""
    return PlainTextResponse("ok\n")


async def ready(request: Request) -> Response:
    """The readiness probe: 503 while the process is stopping, or cannot read or write."""
    if getattr(request.app.state, "is_stopping", False):
        return PlainTextResponse("stopping\n", 503)
    services: Services = request.app.state.services
    if not await succeeds(services.store.database.read(lambda db: db.scalar(select(1)))):
        return PlainTextResponse("the database is unavailable\n", 503)
    if not await succeeds(services.cluster.heartbeat.check_writable()):
        return PlainTextResponse("the database takes no writes\n", 503)
    return PlainTextResponse("ok\n")


async def succeeds(call: Awaitable[object]) -> bool:
    """Whether a call to the database gets through within `PROBE_SECONDS`."""
    try:
        async with asyncio.timeout(PROBE_SECONDS):
            await call
    except (StorageUnavailable, TimeoutError):
        return False
    return True


ROUTES = [Route("/healthz", alive), Route("/readyz", ready)]
