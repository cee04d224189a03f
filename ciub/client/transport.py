"""Single attempts: one request over HTTP, or one subscription over one WebSocket."""

import json
import threading
import time
from collections.abc import Generator, Iterator
from contextlib import closing, contextmanager, suppress
from functools import cache
from typing import Final
from urllib.parse import urlencode

import httpx
from websockets import CloseCode, Subprotocol
from websockets.exceptions import ConnectionClosed, InvalidStatus, WebSocketException
from websockets.sync.client import ClientConnection, connect

from ciub.client import exchange
from ciub.client.answers import MOST_BYTES, check_refusals, data_in, parsed
from ciub.client.errors import BadAnswer, ClientError, Json, RetryableFailure, outage
from ciub.client.exchange import Reply

LULL_SECONDS: Final = 1
_PROTOCOL: Final = Subprotocol("graphql-transport-ws")
_NEVER_SENT: Final = (httpx.ConnectError, httpx.ConnectTimeout, httpx.PoolTimeout)
# The close codes that blame the client, so that coming back would not help.
_FINAL_CLOSES: Final = {1009: "REQUEST_TOO_LARGE", 4400: "BAD_REQUEST"}

_tls_context: Final = cache(httpx.create_ssl_context)  # slow to make, so clients share one


class Transport:
    """The HTTP and WebSocket connections to one server. It tries nothing twice."""

    def __init__(self, address: str) -> None:
        self.url = _endpoint(address)
        self.base = self.url.removesuffix("/graphql")
        self.closed = threading.Event()
        self._http = httpx.Client(
            timeout=exchange.ANSWER_SECONDS,
            verify=_tls_context(),
            headers={"accept-encoding": "gzip"},
        )
        self._sockets: set[ClientConnection] = set()

    def post(self, request: Json, token: str | None) -> Json:
        """Sends one request over HTTP, and returns the answer's data."""
        headers = {"content-type": "application/json", **_credentials(token)}
        reply = self._send("POST", self.url, MOST_BYTES, json.dumps(request), headers)
        match answer := parsed(reply.body):
            case {"errors": [{"message": str()}, *_]} | {"data": dict()}:
                check_refusals(data := data_in(answer))
                return data
        raise self._failure_of(reply)

    def post_form(self, path: str, form: dict[str, str]) -> Json:
        """Sends a form to one of OAuth's endpoints, and returns its answer, or else its error."""
        headers = {"content-type": "application/x-www-form-urlencoded"}
        reply = self._send("POST", self.base + path, MOST_BYTES, urlencode(form), headers)
        answer = parsed(reply.body)
        if reply.status in (httpx.codes.OK, httpx.codes.BAD_REQUEST) and isinstance(answer, dict):
            return answer
        raise self._failure_of(reply)

    def download(self, path: str, limit: int, token: str | None) -> tuple[int, bytes]:
        """The status and body of a route's answer, which is of at most `limit` bytes."""
        reply = self._send("GET", self.base + path, limit, headers=_credentials(token))
        self._check_available(reply)
        return reply.status, reply.body

    def lines(self, path: str, limit: int, token: str | None) -> Generator[bytes, None, None]:
        """The lines of a route's answer as they come, each of at most `limit` bytes."""
        with self._translating_errors():
            request = self._http.build_request("GET", self.base + path, headers=_credentials(token))
            with closing(exchange.by_lines(self._http, request, limit)) as replies:
                for reply in replies:
                    self._check_available(reply)
                    if reply.status == httpx.codes.BAD_REQUEST:
                        why = reply.body[:500].decode(errors="replace").strip()
                        raise ClientError("INVALID_INPUT", why)
                    if reply.status != httpx.codes.OK:
                        raise ClientError("NOT_FOUND", f"HTTP {reply.status}")
                    yield reply.body

    def listen(self, request: Json, token: str | None) -> Generator[Json | None, None, None]:
        """The field's values until the server completes it, and None for each lull in between."""
        try:
            with connect(
                self.url.replace("http", "ws", 1),
                ssl=_tls_context() if self.url.startswith("https") else None,
                subprotocols=[_PROTOCOL],
                open_timeout=exchange.ANSWER_SECONDS,
                close_timeout=1,
                max_size=MOST_BYTES,
                max_queue=4,
            ) as socket:
                self._sockets.add(socket)
                try:
                    if not self.closed.is_set():
                        yield from _converse(socket, request, token)
                finally:
                    self._sockets.discard(socket)
        except InvalidStatus as error:
            status, headers = error.response.status_code, error.response.headers
            raise self._failure_of(Reply(status, headers.get("retry-after"), b"")) from None
        except ConnectionClosed as error:
            if (
                error.sent
                and error.sent.code == CloseCode.MESSAGE_TOO_BIG
                and not error.rcvd_then_sent
            ):
                too_large = f"a message is larger than the limit of {MOST_BYTES >> 20} MiB"
                raise BadAnswer(too_large) from None
            if error.rcvd and error.rcvd.code in _FINAL_CLOSES:
                raise ClientError(_FINAL_CLOSES[error.rcvd.code], error.rcvd.reason) from None
            raise outage(self.url, error) from None
        except (OSError, WebSocketException) as error:
            raise outage(self.url, error) from None

    def close(self) -> None:
        self.closed.set()
        for socket in self._sockets.copy():
            socket.close()
        self._http.close()

    def _send(
        self,
        method: str,
        url: str,
        limit: int,
        body: str | None = None,
        headers: dict[str, str] | None = None,
    ) -> Reply:
        with self._translating_errors():
            request = self._http.build_request(method, url, content=body, headers=headers)
            return exchange.whole(self._http, request, limit)

    @contextmanager
    def _translating_errors(self) -> Iterator[None]:
        try:
            yield
        except (httpx.RequestError, httpx.InvalidURL, UnicodeError, TimeoutError) as error:
            cause = str(error) or type(error).__name__
            raise outage(self.url, cause, may_have_run=not isinstance(error, _NEVER_SENT)) from None

    def _check_available(self, reply: Reply) -> None:
        if reply.status == httpx.codes.UNAUTHORIZED:
            raise ClientError("UNAUTHENTICATED", "this server is for its members")
        if reply.status == httpx.codes.TOO_MANY_REQUESTS or httpx.codes.is_server_error(
            reply.status
        ):
            raise self._failure_of(reply)

    def _failure_of(self, reply: Reply) -> ClientError | RetryableFailure:
        """The exception for an answer that is not GraphQL, such as a proxy's."""
        if reply.status == httpx.codes.TOO_MANY_REQUESTS:
            failure = RetryableFailure(
                ClientError("RATE_LIMITED", "too many requests"), may_have_run=False
            )
        elif httpx.codes.is_server_error(reply.status):
            failure = outage(self.url, f"HTTP {reply.status}")
        else:
            return BadAnswer(f"HTTP {reply.status} from {self.url}")
        if reply.retry_after and reply.retry_after.isdecimal():
            failure.error.retry_after = float(reply.retry_after)
        return failure


def _converse(
    socket: ClientConnection, request: Json, token: str | None
) -> Generator[Json | None, None, None]:
    """Runs one subscription over graphql-transport-ws, and yields None for each lull."""
    socket.send(json.dumps({"type": "connection_init", "payload": _credentials(token)}))
    give_up_at: float | None = time.monotonic() + exchange.ANSWER_SECONDS  # until it is subscribed
    while True:
        if give_up_at and time.monotonic() > give_up_at:
            raise TimeoutError("the socket was not acknowledged")
        try:
            message = parsed(socket.recv(LULL_SECONDS))
        except TimeoutError:
            if not give_up_at:
                yield None  # no cause for alarm: the socket's own pings notice a dead server
            continue
        match message:
            case {"type": "connection_ack"} if give_up_at:
                socket.send(json.dumps({"type": "subscribe", "id": "1", "payload": request}))
                give_up_at = None
            case {"type": "ping"}:
                socket.send('{"type":"pong"}')
            case {"type": "pong"}:
                pass
            case {"type": "error", "payload": errors}:
                data_in({"errors": errors})
            case {"type": "next", "payload": answer} if len(data := data_in(answer)) == 1:
                yield from data.values()
            case {"type": "complete"}:
                return
            case _:
                raise BadAnswer("a message is not of graphql-transport-ws")


def _credentials(token: str | None) -> dict[str, str]:
    if not token:
        return {}
    token = token.strip()
    if not (token.isascii() and token.isprintable()):
        raise ClientError("UNAUTHENTICATED", "the token holds characters that no token has")
    return {"authorization": f"Bearer {token}"}


def _endpoint(address: str) -> str:
    """The GraphQL URL for an address, given with or without `http://` and `/graphql`."""
    text = address.strip()
    with suppress(httpx.InvalidURL):
        url = httpx.URL(text if "://" in text else f"http://{text}")
        if url.scheme in ("http", "https") and url.host:
            path = url.raw_path.decode().partition("?")[0].rstrip("/")
            return str(url.copy_with(path=path.removesuffix("/graphql") + "/graphql"))
    raise ValueError(f"{address!r} is not an address such as http://127.0.0.1:8000")
