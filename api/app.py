"""The ASGI application."""

from functools import cache

from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.middleware.cors import CORSMiddleware
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Route, WebSocketRoute

from api.execution.engine import Engine
from api.routes import health, keys, oauth, page, paths, record_stream, records
from api.schema import schema
from api.services import Services
from api.transport.admission import Admission
from api.transport.gateway import Gateway
from api.transport.http.endpoint import HttpEndpoint
from api.transport.request_ids import RequestIds
from api.transport.websocket.endpoint import WebSocketEndpoint


def create_app(services: Services, engine: Engine) -> Starlette:
    """The application that serves GraphQL, the probes, records, keys, OAuth and the web page."""
    gateway = Gateway(services, engine)
    app = paths.application(
        routes=[
            Route("/graphql", HttpEndpoint(gateway)),
            WebSocketRoute("/graphql", WebSocketEndpoint(gateway)),
            Route("/schema.graphql", _download_schema),
            *health.ROUTES,
            *records.ROUTES,
            *record_stream.ROUTES,
            *keys.ROUTES,
            *oauth.ROUTES,
            *page.ROUTES,
        ],
        middleware=[
            Middleware(RequestIds),
            _cors(services.limits.cors_origins),
            Middleware(Admission, services),
        ],
        public_url=services.public_url,
    )
    app.state.services = services
    app.state.gateway = gateway
    return app


async def drain(app: Starlette) -> None:
    """Answers what was accepted, then tells the clients that stay connected to go elsewhere."""
    gateway: Gateway = app.state.gateway
    gateway.services.play.pending_moves.begin_draining()
    await gateway.sockets.drain()


def _cors(origins: tuple[str, ...]) -> Middleware:
    """The CORS middleware.

    It allows no credentials: a token travels in a header, and never in a cookie.
    """
    return Middleware(
        CORSMiddleware,
        allow_origins=origins,
        allow_methods=["GET", "POST"],
        allow_headers=["*"],
        expose_headers=["Retry-After", "Content-Disposition", "ETag", "X-Request-Id"],
    )


async def _download_schema(request: Request) -> Response:
    return PlainTextResponse(_schema_text())


@cache
def _schema_text() -> str:
    return schema.as_str() + "\n"
