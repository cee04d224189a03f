"""WebSockets that send what one turn of the event loop has for them in one system call.

A move gives its player three or more frames. On a virtual machine, a write for each costs more
than deciding the move does.
"""

import asyncio
from typing import Any, Final, cast

from starlette.types import Scope
from uvicorn.protocols.websockets.websockets_sansio_impl import WebSocketsSansIOProtocol
from websockets import Request, State

from api.transport.websocket.frames import first_frame, lone_text, text_header
from infra.concurrency.clients import take_turn

FLUSH_BYTES: Final = 32_768  # beyond this, write at once, so that back-pressure still works
PARSED_AT_A_TIME: Final = 2048  # bytes
MOST_PONGS: Final = 1000
TIMED_OUT: Final = 4408  # graphql-ws connects again after this code, and never after uvicorn's 1011
_MORE_BYTES: Final[Any] = object()
_NOTHING: Final = memoryview(b"")
_OPEN: Final = State.OPEN
_EXTENSION: Final = "ciub.socket"


class BatchedWebSocketProtocol(WebSocketsSansIOProtocol):
    """uvicorn's WebSocket protocol, with batched writes.

    Frames are parsed in `receive`, and so in the client's own turns. Only a small text that comes
    alone is decoded as it arrives.
    """

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        super().connection_made(transport)
        self.transport = cast(asyncio.Transport, _BatchingTransport(self.transport))
        self._unparsed = _NOTHING
        self._rest_of_frame = 0  # the bytes that the library's parser still lacks
        self._pongs = 0
        self._small = min(PARSED_AT_A_TIME, self.config.ws_max_size)

    def handle_connect(self, event: Request) -> None:
        super().handle_connect(event)
        if not self.close_sent:
            self.scope["extensions"][_EXTENSION] = {"protocol": self}

    def handle_ping(self) -> None:
        self._pongs += 1
        super().handle_ping()

    def data_received(self, data: bytes) -> None:
        if self.handshake_complete and not self.close_sent:
            is_between_messages = not (self._unparsed or self._rest_of_frame or self.frames)
            is_next = is_between_messages and self.queue.empty() and len(data) <= self._small
            if is_next and (text := lone_text(data)):
                self.queue.put_nowait({"type": "websocket.receive", "text": text})
                return
            self._unparsed = memoryview(bytes(self._unparsed) + data)
            self.queue.put_nowait(_MORE_BYTES)
        elif not self.close_sent or len(data) <= PARSED_AT_A_TIME:
            super().data_received(data)
            return
        self.read_paused = True  # after our close, for good: uvicorn's timer ends the connection
        self.transport.pause_reading()

    async def receive(self) -> Any:
        while True:
            while self.queue.empty() and (some := self._next_part_of_a_frame()):
                await take_turn()
                super().data_received(some)
                if self._pongs > MOST_PONGS:  # or they would pile up for a peer that reads none
                    await self.writable.wait()
                    self._pongs = 0
            if self.read_paused and self.queue.empty():
                self.read_paused = False
                self.transport.resume_reading()
            if (message := await self.queue.get()) is not _MORE_BYTES:
                return message

    def _next_part_of_a_frame(self) -> bytes:
        if not self._rest_of_frame:
            _, self._rest_of_frame = first_frame(self._unparsed) or (0, 0)
        some = bytes(self._unparsed[: min(self._rest_of_frame, PARSED_AT_A_TIME)])
        self._unparsed = self._unparsed[len(some) :] or _NOTHING
        self._rest_of_frame -= len(some)
        return some

    def send_at_once(self, head: bytes, value: bytes) -> bool:
        """Sends a small JSON object, from its last value and what comes before that.

        False if the socket is full or closing.
        """
        size = len(head) + len(value) + 1
        if size > FLUSH_BYTES or self.conn.state is not _OPEN:
            return False
        if is_ready := not self.disconnected and self.writable.is_set():
            self.transport.write(b"".join((text_header(size), head, value, b"}")))
        return is_ready

    async def send(self, message: Any) -> None:
        await super().send(message)
        if len(message.get("text") or "") > FLUSH_BYTES:
            await self.writable.wait()  # the sender answers for it until it has left the process

    def keepalive_timeout(self) -> None:
        """Closes a socket that has not answered a ping, with a code that says to come back."""
        if self.conn.state is State.OPEN:
            self.conn.send_close(TIMED_OUT, "a ping was not answered in time")
        super().keepalive_timeout()

    def shutdown(self) -> None:
        if self.conn.state in (State.CLOSING, State.CLOSED):
            self.close_sent = True  # or uvicorn would close it again, and that raises
        super().shutdown()
        # uvicorn has refused a pending handshake, and would let the application answer it again.
        self.handshake_complete = self.disconnected = True


def protocol_of(scope: Scope) -> BatchedWebSocketProtocol:
    return cast(BatchedWebSocketProtocol, scope["extensions"][_EXTENSION]["protocol"])


class _BatchingTransport:
    """Wraps a transport, and joins the writes of one turn of the event loop into one."""

    def __init__(self, transport: asyncio.Transport) -> None:
        self._transport = transport
        self._loop = asyncio.get_running_loop()
        self._pending = bytearray()

    def __getattr__(self, name: str) -> Any:
        return getattr(self._transport, name)

    def write(self, data: bytes) -> None:
        if not self._pending:
            self._loop.call_soon(self._flush)
        self._pending += data
        if len(self._pending) > FLUSH_BYTES:
            self._flush()

    def close(self) -> None:
        self._flush()
        self._transport.close()

    def _flush(self) -> None:
        data, self._pending = self._pending, bytearray()
        if data and not self._transport.is_closing():
            self._transport.write(data)
