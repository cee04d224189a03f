"""An id for each request or socket, in its log lines and in the header X-Request-Id."""

from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from infra.telemetry.logging_setup import begin_request


class RequestIds:
    """ASGI middleware that sets the id for logging, and adds it to an HTTP response."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        header = (b"x-request-id", begin_request(Headers(scope=scope).get("x-request-id")).encode())

        async def send_with_id(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message.get("headers", ()), header]
            await send(message)

        await self._app(scope, receive, send_with_id if scope["type"] == "http" else send)
