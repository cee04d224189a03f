"""The probes and metrics that a load balancer, Kubernetes and Prometheus ask for."""

import asyncio
from collections.abc import Awaitable
from typing import Final

from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, generate_latest
from sqlalchemy import select
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Route

from api.services import Services
from infra.errors import StorageUnavailable
from infra.proofs.result_tree import tree_size
from infra.telemetry import metrics
from infra.telemetry.pooled_metrics import PooledMetrics

PROBE_SECONDS: Final = 2.0


async def alive(request: Request) -> Response:
    """The liveness probe: 200 for as long as the process answers."""
    return PlainTextResponse("ok\n")


async def ready(request: Request) -> Response:
    """The readiness probe: 503 while the process is stopping, or cannot read or write."""
    if getattr(request.app.state, "is_stopping", False):
        return PlainTextResponse("stopping\n", 503)
    services: Services = request.app.state.services
    if not await _succeeds(services.store.database.read(lambda db: db.scalar(select(1)))):
        return PlainTextResponse("the database is unavailable\n", 503)
    if not await _succeeds(services.heartbeat.check_writable()):
        return PlainTextResponse("the database takes no writes\n", 503)
    return PlainTextResponse("ok\n")


async def measurements(request: Request) -> Response:
    """The metrics, in Prometheus's text format."""
    pooled: PooledMetrics | None = getattr(request.app.state, "pooled_metrics", None)
    text = await (pooled.gather() if pooled else measure(request.app.state.services))
    return Response(text, media_type=CONTENT_TYPE_PLAIN_0_0_4)


async def measure(services: Services) -> bytes:
    """This process's own metrics."""
    metrics.DATABASE_UP.set(await _succeeds(_read_gauges(services)))
    return generate_latest()


async def _read_gauges(services: Services) -> None:
    metrics.OPEN_REPORTS.set(await services.reports.count())
    metrics.RESULT_TREE_SIZE.set(await services.store.database.read(tree_size))
    for each in await services.projector.progress():
        metrics.PROJECTION_LAG.labels(each.name).set(each.head - each.position)


async def _succeeds(call: Awaitable[object]) -> bool:
    """Whether a call to the database gets through within `PROBE_SECONDS`."""
    try:
        async with asyncio.timeout(PROBE_SECONDS):
            await call
    except (StorageUnavailable, TimeoutError):
        return False
    return True


ROUTES = [Route("/healthz", alive), Route("/readyz", ready), Route("/metrics", measurements)]
