"""WebSockets that send what one turn of the event loop has for them in one system call.

A move gives its player three or more frames. On a virtual machine, a write for each costs more
than deciding the move does.
"""

import asyncio
import struct
from typing import Any, Final, cast

from uvicorn.protocols.websockets.websockets_sansio_impl import WebSocketsSansIOProtocol
from websockets import State

from infra.scheduling.slices import checkpoint

FLUSH_BYTES: Final = 32_768  # beyond this, write at once, so that back-pressure still works
PARSED_AT_A_TIME: Final = 2048  # bytes
MOST_PONGS: Final = 1000
TIMED_OUT: Final = 4408  # graphql-ws connects again after this code, and never after uvicorn's 1011
_MORE_BYTES: Final[Any] = object()


class BatchedWebSocketProtocol(WebSocketsSansIOProtocol):
    """uvicorn's WebSocket protocol, with batched writes and a shorter path for text.

    Frames are parsed in `receive`, and so in the client's own turns.
    """

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        super().connection_made(transport)
        self.transport = cast(asyncio.Transport, _BatchingTransport(self.transport))
        self._unparsed = memoryview(b"")
        self._pongs = 0

    def handle_ping(self) -> None:
        self._pongs += 1
        super().handle_ping()

    def data_received(self, data: bytes) -> None:
        if self.handshake_complete and not self.close_sent:
            self._unparsed = memoryview(bytes(self._unparsed) + data)
            self.queue.put_nowait(_MORE_BYTES)
        elif not self.close_sent or len(data) <= PARSED_AT_A_TIME:
            super().data_received(data)
            return
        self.read_paused = True  # after our close, for good: uvicorn's timer ends the connection
        self.transport.pause_reading()

    async def receive(self) -> Any:
        while True:
            while self._unparsed and self.queue.empty():
                some = bytes(self._unparsed[:PARSED_AT_A_TIME])
                self._unparsed = self._unparsed[PARSED_AT_A_TIME:]
                super().data_received(some)
                checkpoint()
                if self._pongs > MOST_PONGS:  # or they would pile up for a peer that reads none
                    await self.writable.wait()
                    self._pongs = 0
            if self.read_paused and self.queue.empty():
                self.read_paused = False
                self.transport.resume_reading()
            if (message := await self.queue.get()) is not _MORE_BYTES:
                return message

    async def send(self, message: Any) -> None:
        """Sends an ASGI message. Text on an open socket skips the library's checks."""
        text, connection = message.get("text"), self.conn
        is_plain = connection.state is State.OPEN and not connection.extensions
        if text is not None and is_plain and self.writable.is_set() and not self.disconnected:
            self.transport.write(text_frame(text.encode()))
        else:
            await super().send(message)
        if text is not None and len(text) > FLUSH_BYTES:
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


def text_frame(text: bytes) -> bytes:
    """A server's whole, unmasked text message: RFC 6455, section 5.2."""
    size = len(text)
    if size < 126:
        return struct.pack("!BB", 0x81, size) + text
    if size < 2**16:
        return struct.pack("!BBH", 0x81, 126, size) + text
    return struct.pack("!BBQ", 0x81, 127, size) + text


class _BatchingTransport:
    """Wraps a transport, and joins the writes of one turn of the event loop into one."""

    def __init__(self, transport: asyncio.Transport) -> None:
        self._transport = transport
        self._loop = asyncio.get_running_loop()
        self._pending = bytearray()
        self.pause_reading = transport.pause_reading  # uvicorn calls both for every message
        self.resume_reading = transport.resume_reading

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
