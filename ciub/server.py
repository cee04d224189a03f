"""Serving the API on a socket, until told to stop."""

import socket
from collections.abc import Callable

import uvicorn
from starlette.applications import Starlette

from api.app import create_app, drain
from api.services import Services
from ciub.settings import Settings
from ciub.wiring import running
from infra.errors import SetupError
from infra.store import open_store


class Server(uvicorn.Server):
    def __init__(self, settings: Settings, services: Services) -> None:
        self.services = services
        self.app: Starlette = create_app(services)
        config = uvicorn.Config(
            self.app,
            lifespan="off",
            log_config=None,
            access_log=False,
            server_header=False,
            proxy_headers=False,
            ws_max_size=settings.limits.max_body_bytes,
            ws_per_message_deflate=False,
            timeout_graceful_shutdown=10,
        )
        super().__init__(config)

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        await drain(self.app)
        await super().shutdown(sockets)


async def run_server(settings: Settings, on_ready: Callable[[Server, str], None]) -> None:
    """`on_ready` is told the server's address."""
    with (
        _listen(settings.host, settings.port) as listener,
        open_store(settings.database_url) as store,
    ):
        async with running(settings, store) as services:
            server = Server(settings, services)
            host = f"[{settings.host}]" if ":" in settings.host else settings.host
            on_ready(server, f"http://{host}:{listener.getsockname()[1]}")
            await server.serve([listener])


def _listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family, backlog=2048)
    except (OSError, TypeError, UnicodeError) as error:
        cause = str(getattr(error, "strerror", None) or error).split(" (while")[0]
        raise SetupError(f"cannot listen on {host!r}, port {port}: {cause}") from None
