"""Running the program on a socket, until told to stop."""

import asyncio
import logging
import signal
import socket
from collections.abc import Callable
from contextlib import AbstractContextManager, ExitStack, nullcontext, suppress
from functools import partial
from types import FrameType
from typing import ClassVar, Final

import uvicorn
from starlette.applications import Starlette

from api.app import create_app, drain
from api.execution.engine import create_engine
from api.routes import health, paths
from api.routes.metrics import MetricsPort, measure
from api.schema import Extension
from api.services import Services
from api.transport.http.connections import drop_the_stuck, uvicorn_options
from api.transport.websocket.batched_sockets import BatchedWebSocketProtocol
from ciub.listening import listen, url_of
from ciub.settings import ExecutorName, Settings
from ciub.wiring import running
from infra.errors import SetupError
from infra.event_log.losses import declare_if_restored
from infra.maintenance.mending import take_back_mended
from infra.store import Store, open_store
from infra.telemetry.pooled_metrics import PooledMetrics

DRAIN_SECONDS: Final = 10
CLOSE_SECONDS: Final = 5

logger = logging.getLogger(__name__)


class Server(uvicorn.Server):
    """A uvicorn server that stops in steps.

    It turns unready, waits for load balancers, finishes accepted work, and closes connections.
    """

    activity: ClassVar[str]
    metrics_url: str | None = None

    def __init__(self, settings: Settings, services: Services, app: Starlette) -> None:
        self.services = services
        self.app = app
        self._delay = settings.shutdown_delay_seconds
        config = uvicorn.Config(
            self.app,
            lifespan="off",
            log_config=None,
            access_log=False,
            server_header=False,
            proxy_headers=False,
            ws=BatchedWebSocketProtocol,
            ws_per_message_deflate=False,
            timeout_keep_alive=75,  # outlasts a proxy's, so it never reuses a closed connection
            timeout_graceful_shutdown=CLOSE_SECONDS,
            **uvicorn_options(settings.limits),
        )
        super().__init__(config)

    @classmethod
    def create_app(cls, settings: Settings, services: Services, resources: ExitStack) -> Starlette:
        """Builds the application to serve. Anything that must be closed goes into `resources`."""
        raise NotImplementedError

    async def drain(self) -> None:
        """Finishes the work that clients are waiting for."""

    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        """Begins to stop on a signal. SIGINT skips the delay; as a second signal, it forces exit.

        uvicorn's own handler would raise the signal again, and the exit status would not be 0.
        """
        if sig == signal.SIGINT:
            self._delay = 0
            self.force_exit = self.should_exit
        self.app.state.is_stopping = self.should_exit = True

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        logger.info("ciub is stopping")
        clock = asyncio.get_running_loop().time
        began = clock()
        while clock() < began + self._delay:  # noqa: ASYNC110 - a signal handler may shorten it
            await asyncio.sleep(0.1)
        dropping = asyncio.create_task(drop_the_stuck(self.server_state.connections))
        with suppress(TimeoutError):
            async with asyncio.timeout(DRAIN_SECONDS):
                await self.drain()
        await super().shutdown(sockets)
        dropping.cancel()


class ApiServer(Server):
    """The server of `ciub serve`, which serves the whole API and the web page."""

    activity = "serving"

    @classmethod
    def create_app(cls, settings: Settings, services: Services, resources: ExitStack) -> Starlette:
        extensions = [resources.enter_context(_tracing())] if settings.tracing else []
        by_strawberry = settings.executor is ExecutorName.STRAWBERRY
        return create_app(services, create_engine(extensions, by_strawberry=by_strawberry))

    async def drain(self) -> None:
        await drain(self.app)


class WorkerServer(Server):
    """The server of `ciub work`, which serves only the probes."""

    activity = "working"

    @classmethod
    def create_app(cls, settings: Settings, services: Services, resources: ExitStack) -> Starlette:
        app = paths.application(health.ROUTES)
        app.state.services = services
        return app


async def run_server(
    settings: Settings,
    on_ready: Callable[[Server, str | None], None],
    kind: type[Server] = ApiServer,
    pooled: PooledMetrics | None = None,
) -> None:
    """Runs a server until it is told to stop. `on_ready` gets it, and its address if any."""
    with ExitStack() as resources:
        listener, for_metrics = (
            None if port is None else resources.enter_context(_listen(settings, port))
            for port in (settings.port, settings.metrics_port)
        )
        store = resources.enter_context(open_store(settings.database_url))
        was_restored = declare_if_restored(store.database)
        async with running(settings, store, serves=kind is not WorkerServer) as services:
            server = kind(settings, services, kind.create_app(settings, services, resources))
            if for_metrics:
                port = for_metrics.getsockname()[1]
                server.config.app = MetricsPort(server.app, port, services, pooled)
                server.metrics_url = f"{url_of(settings.host, for_metrics)}/metrics"
            on_ready(server, url_of(settings.host, listener) if listener else None)
            # Only now, since programs read the port from the log's first line.
            _look_over(store, was_restored)
            async with pooled.answering(partial(measure, services)) if pooled else nullcontext():
                await server.serve([each for each in (listener, for_metrics) if each])


def _listen(settings: Settings, port: int) -> socket.socket:
    return listen(settings.host, port, is_shared=settings.workers > 1)


def _look_over(store: Store, was_restored: bool) -> None:
    """Logs what the operator should know about the database at the start."""
    if was_restored:
        logger.warning("the database comes from a backup, so its log has a new id for auditors")
    for match_id in take_back_mended(store.log):
        logger.warning("match %s is whole again; run ciub rebuild, to count all of it", match_id)
    for match_id in store.log.set_aside.unretired:
        logger.error("match %s is damaged, and stays set aside; see ciub audit", match_id)


def _tracing() -> AbstractContextManager[Extension]:
    try:
        from api.execution.tracing import tracing
    except ImportError:
        message = "tracing needs OpenTelemetry: install ciub with the extra [opentelemetry]"
        raise SetupError(message) from None
    return tracing()
