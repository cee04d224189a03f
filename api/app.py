"""The ASGI application."""

from starlette.applications import Starlette
from starlette.routing import Route, WebSocketRoute

from api.routes import health, page, records
from api.services import Services
from api.transport.gateway import Gateway
from api.transport.http import serve_http
from api.transport.websocket import serve_websocket


def create_app(services: Services) -> Starlette:
    app = Starlette(
        routes=[
            Route("/graphql", serve_http, methods=["POST"]),
            WebSocketRoute("/graphql", serve_websocket),
            *health.ROUTES,
            *records.ROUTES,
            *page.ROUTES,
        ]
    )
    app.state.services = services
    app.state.gateway = Gateway(services)
    return app


async def drain(app: Starlette) -> None:
    """Answers what was accepted, then tells the clients that stay connected to go elsewhere."""
