"""GraphQL over server-sent events, in the "distinct connections" mode of graphql-sse."""

import asyncio
from typing import Final

import msgspec
from starlette.types import Receive, Send

from api.common.reads import LARGE_BYTES, until_disconnected
from api.transport.gateway import AdmittedOperation, Gateway, errors_of

_HEADERS: Final = [
    (b"content-type", b"text/event-stream; charset=utf-8"),
    (b"cache-control", b"no-store, no-transform"),
    (b"x-accel-buffering", b"no"),  # or nginx holds events back
]
_KEEP_ALIVE: Final = b":\n\n"
_COMPLETE: Final = b"event: complete\ndata:\n\n"


def single_answer(answer: bytes) -> bytes:
    """The body of an event stream that has one answer and then completes."""
    return _next(answer) + _COMPLETE


class EventStream:
    """One subscription, served as the response to an HTTP request."""

    def __init__(
        self, gateway: Gateway, admitted: AdmittedOperation, receive: Receive, send: Send
    ) -> None:
        self._gateway = gateway
        self._admitted = admitted
        self._receive = receive
        self._send = send
        self._tasks: list[asyncio.Task[None]] = []

    async def serve(self) -> None:
        """Streams answers until the subscription ends, the client goes or the server stops.

        Raises `RequestError` only before anything is sent.
        """
        with self._gateway.sockets.holding(self._admitted.requester.address, self._dismiss):
            await self._send({"type": "http.response.start", "status": 200, "headers": _HEADERS})
            self._tasks = [
                asyncio.create_task(job)
                for job in (self._follow(), until_disconnected(self._receive))
            ]
            try:
                while not any(task.done() for task in self._tasks):
                    await self._write(_KEEP_ALIVE)
                    await asyncio.wait(
                        self._tasks,
                        timeout=self._gateway.limits.keep_alive_seconds,
                        return_when=asyncio.FIRST_COMPLETED,
                    )
            finally:
                await self._dismiss()
            await self._send({"type": "http.response.body"})

    async def _follow(self) -> None:
        try:
            await self._gateway.follow(self._admitted, lambda answer: self._write(_next(answer)))
        except Exception as problem:
            await self._write(_next(msgspec.json.encode({"errors": errors_of(problem)})))
        await self._write(_COMPLETE)

    async def _dismiss(self) -> None:
        """Stops the stream. If `complete` has not been sent, the client will connect again."""
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)

    async def _write(self, text: bytes) -> None:
        await self._send({"type": "http.response.body", "body": text, "more_body": True})
        if len(text) > LARGE_BYTES:  # uvicorn then waits for its buffer to empty
            await self._send({"type": "http.response.body", "more_body": True})


def _next(answer: bytes) -> bytes:
    return b"event: next\ndata: %b\n\n" % answer
