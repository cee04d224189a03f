"""The metrics that Prometheus asks for. They have a port of their own, which players never see."""

import asyncio
from contextlib import suppress
from functools import partial

from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, generate_latest
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route
from starlette.types import ASGIApp, Receive, Scope, Send

from api.routes import paths
from api.routes.health import succeeds
from api.services import Services
from infra.database.sql import size_in_bytes
from infra.errors import StorageUnavailable
from infra.proofs.result_tree import tree_size
from infra.telemetry import metrics
from infra.telemetry.pooled_metrics import PooledMetrics
from projections.active_matches import ActiveMatches


class MetricsPort:
    """ASGI middleware that answers on one port by itself, and only at /metrics."""

    def __init__(
        self, app: ASGIApp, port: int, services: Services, pooled: PooledMetrics | None
    ) -> None:
        self._app = app
        self._port = port
        self._gather = pooled.gather if pooled else partial(measure, services)
        self._own_app = paths.application([Route("/metrics", self._answer)])

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        _, port = scope["server"]
        await (self._own_app if port == self._port else self._app)(scope, receive, send)

    async def _answer(self, request: Request) -> Response:
        return Response(await self._gather(), media_type=CONTENT_TYPE_PLAIN_0_0_4)


async def measure(services: Services) -> bytes:
    """This process's own metrics, in Prometheus's text format."""
    cluster = services.cluster
    metrics.PLAYERS_CONNECTED.set(cluster.presence.players_here())
    metrics.BACKGROUND_WORKERS.set(len(cluster.roster.workers))
    is_up, is_writable = await asyncio.gather(
        succeeds(_read_gauges(services)), succeeds(cluster.heartbeat.check_writable())
    )
    metrics.DATABASE_UP.set(is_up)
    metrics.DATABASE_WRITABLE.set(is_writable)
    return generate_latest()


async def _read_gauges(services: Services) -> None:
    metrics.ACCOUNTS.set(await services.accounts.count())
    metrics.DATABASE_BYTES.set(await services.store.database.read(size_in_bytes))
    metrics.OPEN_REPORTS.set(await services.community.reports.count())
    metrics.RESULT_TREE_SIZE.set(await services.store.database.read(tree_size))
    for each in await services.views.projector.progress():
        metrics.PROJECTION_LAG.labels(each.name).set(each.head - each.position)
    with suppress(StorageUnavailable):  # as during its rebuild
        waiting, playing = await services.views.projector[ActiveMatches].counts()
        metrics.OPEN_MATCHES.set(waiting)
        metrics.LIVE_MATCHES.set(playing)
