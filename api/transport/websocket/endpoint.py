"""GraphQL over WebSocket, in the graphql-transport-ws protocol."""

import asyncio
from contextlib import suppress
from enum import IntEnum
from typing import Any, Final

import msgspec
from graphql import OperationType
from msgspec import Raw, Struct
from starlette.requests import HTTPConnection
from starlette.types import Receive, Scope, Send

from api.common.bearer import bearer_token
from api.execution.errors import ErrorCode, RequestError
from api.limits.addresses import client_address
from api.transport.gateway import AdmittedOperation, Gateway, Requester, SendAnswer, errors_of
from api.transport.request import read_request
from api.transport.websocket.batched_sockets import protocol_of
from infra.concurrency.clients import current_slice
from infra.uptime.pending_moves import Arrival

PROTOCOL: Final = "graphql-transport-ws"

# With this many queries and mutations unanswered, the socket is not read until one is.
MAX_UNANSWERED: Final = 128
# What uvicorn raises on a send after the close. The reader learns of it too, and cleans up.
_GONE: Final = (OSError, RuntimeError)
_NEXT: Final = b'"next","payload":'


class Close(IntEnum):
    """The codes that the server closes a socket with."""

    RESTARTING = 1012
    TRY_LATER = 1013
    BAD_MESSAGE = 4400
    NOT_INITIALISED = 4401
    WRONG_PROTOCOL = 4406
    INIT_TIMED_OUT = 4408
    ID_IN_USE = 4409
    INITIALISED_TWICE = 4429


class Message(Struct):
    """A message from the client, with its payload still as JSON."""

    type: str
    id: str | None = None
    payload: Raw = Raw(b"null")


class _Closing(Exception):
    """Raised to close the socket with this code and reason."""

    def __init__(self, code: Close, reason: str) -> None:
        self.code, self.reason = code, reason


_decode: Final = msgspec.json.Decoder(Message).decode


class WebSocketEndpoint:
    """The ASGI application for /graphql over WebSocket.

    It is plain ASGI for speed, since every move and every event passes through here.
    """

    def __init__(self, gateway: Gateway) -> None:
        self._gateway = gateway

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        await _Socket(self._gateway, scope, receive, send).serve()


class _Socket:
    """One client's connection. Each of its operations runs in a task of its own."""

    def __init__(self, gateway: Gateway, scope: Scope, receive: Receive, send: Send) -> None:
        connection = HTTPConnection(scope)
        self._gateway = gateway
        self._receive = receive
        self._send = send
        self._wire = protocol_of(scope)
        self._slice = current_slice()
        self._protocol = PROTOCOL if PROTOCOL in scope["subprotocols"] else None
        self._requester = Requester(
            client_address(connection, gateway.limits.trusted_proxies),
            bearer_token(connection.headers.get("authorization")),
        )
        self._is_initialised = False
        self._wanted: dict[str, asyncio.Task[None]] = {}  # by id, until either side completes it
        self._unanswered: set[asyncio.Task[None]] = set()
        self._queries: set[asyncio.Task[None]] = set()
        self._subscriptions: set[asyncio.Task[None]] = set()
        self._answered = asyncio.Event()

    async def serve(self) -> None:
        await self._receive()
        await self._send_event({"type": "websocket.accept", "subprotocol": self._protocol})
        if self._protocol is None:
            await self._close(Close.WRONG_PROTOCOL, f"ask for the subprotocol {PROTOCOL}")
            return
        try:
            with self._gateway.sockets.holding(self._requester.address, self._dismiss):
                try:
                    await self._read_until_closed()
                except _Closing as closing:
                    await self._close(closing.code, closing.reason)
                finally:
                    await self._finish()
        except RequestError as error:
            code = Close.RESTARTING if error.code == ErrorCode.UNAVAILABLE else Close.TRY_LATER
            await self._close(code, f"{error.code}: {error}")

    async def _read_until_closed(self) -> None:
        """Handles messages until the client goes. `connection_init` must come in time."""
        try:
            async with asyncio.timeout(self._gateway.limits.connection_init_seconds):
                while not self._is_initialised:
                    if not await self._take_message():
                        return
        except TimeoutError:
            raise _Closing(Close.INIT_TIMED_OUT, "connection_init did not come in time") from None
        while await self._take_message():
            if len(self._unanswered) >= MAX_UNANSWERED:
                await self._until_unanswered_below(MAX_UNANSWERED)

    async def _take_message(self) -> bool:
        """Receives and handles one message. Returns False once the client has gone."""
        event = await self._receive()
        if event["type"] != "websocket.receive":
            return False
        if self._slice:
            await self._slice.turn()
        message = _read_message(event.get("text") or event.get("bytes") or "")
        match message.type, message.id:
            case "subscribe", str(id):
                self._start(id, bytes(message.payload))
            case "complete", str(id):
                self._stop(id)
            case "ping", _:
                await self._send_message(b'{"type":', b'"pong"')
            case "pong", _:
                pass
            case "connection_init", _:
                await self._initialise(message.payload)
            case "subscribe" | "complete", None:
                raise _Closing(Close.BAD_MESSAGE, f"{message.type} needs an id")
            case _:
                raise _Closing(Close.BAD_MESSAGE, f"a client cannot send {message.type[:40]!a}")
        return True

    async def _initialise(self, payload: Raw) -> None:
        if self._is_initialised:
            raise _Closing(Close.INITIALISED_TWICE, "connection_init came twice")
        try:
            parameters = msgspec.json.decode(payload, type=dict[str, Any] | None) or {}
        except (msgspec.DecodeError, UnicodeError, RecursionError):
            raise _Closing(Close.BAD_MESSAGE, "connection_init's payload is an object") from None
        if token := _token_in(parameters) or _token_in(parameters.get("headers")):
            self._requester = self._requester._replace(token=token)
        self._is_initialised = True
        await self._send_message(b'{"type":', b'"connection_ack"')

    def _start(self, id: str, payload: bytes) -> None:
        if not self._is_initialised:
            raise _Closing(Close.NOT_INITIALISED, "send connection_init first")
        if id in self._wanted:
            raise _Closing(Close.ID_IN_USE, f"the id {id[:40]!a} is in use")
        arrival = self._gateway.services.play.pending_moves.arrival()
        task = self._wanted[id] = asyncio.create_task(self._run(id, payload, arrival))
        self._unanswered.add(task)

    def _stop(self, id: str) -> None:
        """Handles the client's `complete`, which cancels a subscription or a query.

        A mutation runs to its end, and only its answer is dropped.
        """
        task = self._wanted.pop(id, None)
        if task is not None and (task in self._subscriptions or task in self._queries):
            self._subscriptions.discard(task)
            task.cancel()

    async def _run(self, id: str, payload: bytes, arrival: Arrival) -> None:
        """Runs one operation, and ends it with `complete` or `error` if it is still wanted."""
        task: asyncio.Task[None] = asyncio.current_task()  # type: ignore[assignment]
        if self._slice:
            self._slice.begin()
        head = b'{"id":%b,"type":' % msgspec.json.encode(id)

        async def send(answer: bytes) -> None:
            if self._wanted.get(id) is task:
                await self._send_message(head + _NEXT, answer)

        try:
            try:
                request = read_request(payload)
                admitted = await self._gateway.admit(request, self._requester, arrival)
                del payload, request  # a subscription would hold them for good
                if admitted.operation.is_mutation:
                    await self._gateway.answer(admitted, send)
                elif self._wanted.get(id) is task:
                    await self._read(admitted, task, send)
                last = b'"complete"'
            except Exception as problem:
                arrival.settle()
                last = b'"error","payload":' + msgspec.json.encode(errors_of(problem))
            if self._wanted.get(id) is task:
                del self._wanted[id]
                await self._send_message(head, last)
        finally:
            arrival.settle()
            self._unanswered.discard(task)
            self._queries.discard(task)
            self._subscriptions.discard(task)
            self._answered.set()

    async def _read(
        self, admitted: AdmittedOperation, task: asyncio.Task[None], send: SendAnswer
    ) -> None:
        if admitted.operation.kind is OperationType.QUERY:
            self._queries.add(task)
            await self._gateway.answer(admitted, send)
        else:
            # Even while draining: clients subscribe again after a close, but not after an error.
            self._count_subscription(task)
            await self._gateway.follow(admitted, send)

    def _count_subscription(self, task: asyncio.Task[None]) -> None:
        most = self._gateway.limits.max_subscriptions_per_socket
        if len(self._subscriptions) >= most:
            message = f"this socket has {most} subscriptions, which is the limit; complete one"
            raise RequestError(ErrorCode.TOO_MANY_SUBSCRIPTIONS, message)
        self._unanswered.remove(task)
        self._subscriptions.add(task)
        self._answered.set()

    async def _until_unanswered_below(self, count: int) -> None:
        while len(self._unanswered) >= count:
            self._answered.clear()
            await self._answered.wait()

    async def _dismiss(self) -> None:
        """Answers the pending queries and mutations, then closes the socket for a shutdown."""
        await self._until_unanswered_below(1)
        await self._close(Close.RESTARTING, "the server is shutting down; connect again")

    async def _finish(self) -> None:
        """Cancels the subscriptions and queries, and waits for every operation to end."""
        self._wanted.clear()
        for task in self._subscriptions | self._queries:
            task.cancel()
        if tasks := self._subscriptions | self._unanswered:
            await asyncio.wait(tasks)

    async def _close(self, code: Close, reason: str) -> None:
        reason = reason.encode(errors="replace")[:123].decode(errors="ignore")  # all that fits
        await self._send_event({"type": "websocket.close", "code": int(code), "reason": reason})

    async def _send_message(self, head: bytes, value: bytes) -> None:
        if not self._wire.send_at_once(head, value):
            text = (b"%b%b}" % (head, value)).decode()
            await self._send_event({"type": "websocket.send", "text": text})

    async def _send_event(self, event: dict[str, Any]) -> None:
        with suppress(*_GONE):
            await self._send(event)


def _read_message(text: str | bytes) -> Message:
    try:
        return _decode(text)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        why = f"the message cannot be read as JSON without lone surrogates: {error}"
        raise _Closing(Close.BAD_MESSAGE, why) from None


def _token_in(parameters: object) -> str | None:
    items = parameters.items() if isinstance(parameters, dict) else ()
    return next((bearer_token(v) for name, v in items if name.lower() == "authorization"), None)
