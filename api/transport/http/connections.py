"""The limits that apply below ASGI: to a request that is still arriving, and to a dead peer."""

import asyncio
import socket
from collections.abc import Collection
from functools import partial
from typing import Any, Final

import msgspec

from api.execution.errors import ErrorCode, RequestError
from api.limits.limits import Limits
from api.transport.http.upgrades import HttpDecliningUpgrades
from api.transport.open_files import OpenFileWatch

HEADER_BYTES: Final = 16_384  # beside a URL, which may be as long as a body
MOST_PIPELINED: Final = 128
STUCK_SECONDS: Final = 0.5


def uvicorn_options(limits: Limits) -> dict[str, Any]:
    """The arguments of `uvicorn.Config` that enforce these limits."""
    return {
        "http": partial(_LimitedHttp, limits, OpenFileWatch()),
        "reset_contextvars": True,  # so that no request begins as the client of the one before
        "ws_max_size": limits.max_body_bytes,
        "ws_ping_interval": limits.keep_alive_seconds,
        "ws_ping_timeout": limits.stall_seconds,
    }


async def drop_the_stuck(connections: Collection[Any]) -> None:
    """Keeps closing the connections whose clients read none of their pending output.

    A server that is stopping runs it, so that it need not wait for them.
    """
    unsent: dict[Any, int] = {}
    while True:
        earlier = unsent
        unsent = {each: each.transport.get_write_buffer_size() for each in connections}
        for connection, size in unsent.items():
            if size >= earlier.get(connection, 0) > 0:
                connection.transport.abort()
        await asyncio.sleep(STUCK_SECONDS)


class _LimitedHttp(HttpDecliningUpgrades):
    """uvicorn's HTTP protocol, with limits on a request's head size and its time to arrive.

    uvicorn by itself keeps headers of any size, and waits for them for ever.
    """

    def __init__(self, limits: Limits, open_files: OpenFileWatch, **arguments: Any) -> None:
        super().__init__(**arguments)
        self._limits = limits
        self._open_files = open_files
        self._head_bytes: int | None = 0  # None while a body is read
        self._request_timer: asyncio.TimerHandle | None = None

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._expect_request(self._limits.request_seconds)
        peer = transport.get_extra_info("socket")
        self._open_files.note(peer.fileno())
        # Linux then drops a peer that has vanished or does not read, and frees its buffers.
        if hasattr(socket, "TCP_USER_TIMEOUT"):
            milliseconds = max(int(self._limits.stall_seconds * 1000), 1)
            peer.setsockopt(socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT, milliseconds)

    def connection_lost(self, exc: Exception | None) -> None:
        self._stop_expecting()
        super().connection_lost(exc)

    def handle_websocket_upgrade(self) -> None:
        self._stop_expecting()
        super().handle_websocket_upgrade()

    def data_received(self, data: bytes) -> None:
        if self._head_bytes is not None:
            self._head_bytes += len(data)
        super().data_received(data)
        most = self._limits.max_body_bytes + HEADER_BYTES
        if self._head_bytes and self._head_bytes > most and not self.transport.is_closing():
            self._refuse_head(most)

    def on_headers_complete(self) -> None:
        if len(self.pipeline) >= MOST_PIPELINED:
            raise ValueError("too many requests at once")  # the parser then stops, with status 400
        self._head_bytes = None
        super().on_headers_complete()

    def on_message_complete(self) -> None:
        self._head_bytes = 0
        super().on_message_complete()

    def on_response_complete(self) -> None:
        super().on_response_complete()
        if not self.transport.is_closing():
            self._expect_request(self.timeout_keep_alive + self._limits.request_seconds)

    def _expect_request(self, seconds: float) -> None:
        self._stop_expecting()
        self._request_timer = self.loop.call_later(seconds, self._close_unless_answering)

    def _stop_expecting(self) -> None:
        if self._request_timer:
            self._request_timer.cancel()

    def _close_unless_answering(self) -> None:
        if self.cycle is None or self.cycle.more_body or self.cycle.response_complete:
            self.transport.close()

    def _refuse_head(self, most: int) -> None:
        message = f"the URL and the headers are over {most} bytes"
        errors = RequestError(ErrorCode.REQUEST_TOO_LARGE, message).errors
        body = msgspec.json.encode({"errors": errors})
        self.transport.write(
            b"HTTP/1.1 431 Request Header Fields Too Large\r\nconnection: close\r\n"
            b"content-type: application/json\r\ncontent-length: %d\r\n\r\n%b" % (len(body), body)
        )
        self.transport.close()
