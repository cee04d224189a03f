"""Single attempts: one request over HTTP, or one subscription over one WebSocket."""

import json
import threading
from collections.abc import Generator, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from typing import Final
from urllib.parse import urlencode

import httpx
from websockets import Subprotocol
from websockets.exceptions import ConnectionClosed, InvalidStatus, WebSocketException
from websockets.sync.client import ClientConnection, connect

from ciub.client.errors import (
    ClientError,
    Json,
    RetryableFailure,
    failure_in,
    outage,
    wrong_address,
)

ANSWER_SECONDS: Final = 20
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
        self._http = httpx.Client(timeout=ANSWER_SECONDS, verify=_tls_context())
        self._sockets: set[ClientConnection] = set()

    def post(self, request: Json, token: str | None) -> Json:
        """Sends one request over HTTP, and returns the answer's data."""
        headers = {"content-type": "application/json", **_credentials(token)}
        response, answer = self._send(self.url, json.dumps(request), headers)
        match answer:
            case {"errors": [{"message": str()}, *_]}:
                raise failure_in(answer)
            case {"data": dict(data)}:
                return data
        raise self._failure_of(response.status_code, response.headers.get("retry-after"))

    def post_form(self, path: str, form: dict[str, str]) -> Json:
        """Sends a form to one of OAuth's endpoints, and returns its answer, or else its error."""
        headers = {"content-type": "application/x-www-form-urlencoded"}
        response, answer = self._send(self.base + path, urlencode(form), headers)
        if response.status_code in (httpx.codes.OK, httpx.codes.BAD_REQUEST) and answer:
            return answer
        raise self._failure_of(response.status_code, response.headers.get("retry-after"))

    def download(self, path: str, limit: int) -> tuple[int, bytes]:
        """The status and body of a route's answer. It stops reading soon after `limit` bytes."""
        body = bytearray()
        with self._getting(path) as response:
            for chunk in response.iter_bytes():
                body += chunk
                if len(body) > limit:
                    break
        return response.status_code, bytes(body)

    def lines(self, path: str, limit: int) -> Generator[bytes, None, None]:
        """The lines of a route's answer as they come, each of at most `limit` bytes."""
        with self._getting(path) as response:
            if response.status_code == httpx.codes.BAD_REQUEST:
                raise ClientError("INVALID_INPUT", next(response.iter_text(500), "").strip())
            if response.status_code != httpx.codes.OK:
                raise ClientError("NOT_FOUND", f"HTTP {response.status_code}")
            unfinished = bytearray()
            for chunk in response.iter_bytes():
                *endings, start = chunk.split(b"\n")
                for ending in endings:
                    yield bytes(unfinished + ending)
                    unfinished.clear()
                unfinished += start
                if len(unfinished) > limit:
                    raise wrong_address(self.url, f"a line has more than {limit:,} bytes")
            if unfinished:
                raise outage(self.url, "an answer stopped in the midst of a line")

    def listen(self, request: Json, token: str | None) -> Generator[Json | None, None, None]:
        """The field's values until the server completes it, and None for each lull in between."""
        try:
            with connect(
                self.url.replace("http", "ws", 1),
                ssl=_tls_context() if self.url.startswith("https") else None,
                subprotocols=[_PROTOCOL],
                open_timeout=ANSWER_SECONDS,
                close_timeout=1,
                max_size=None,
            ) as socket:
                self._sockets.add(socket)
                try:
                    if not self.closed.is_set():
                        yield from _converse(socket, request, token)
                finally:
                    self._sockets.discard(socket)
        except InvalidStatus as error:
            status, headers = error.response.status_code, error.response.headers
            raise self._failure_of(status, headers.get("retry-after")) from None
        except ConnectionClosed as error:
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

    @contextmanager
    def _getting(self, path: str) -> Iterator[httpx.Response]:
        try:
            with self._http.stream("GET", self.base + path, follow_redirects=True) as response:
                status = response.status_code
                if status == httpx.codes.TOO_MANY_REQUESTS or response.is_server_error:
                    raise self._failure_of(status, response.headers.get("retry-after"))
                yield response
        except (httpx.RequestError, httpx.InvalidURL, UnicodeError) as error:
            raise outage(self.url, str(error) or type(error).__name__) from None

    def _send(self, url: str, body: str, headers: dict[str, str]) -> tuple[httpx.Response, Json]:
        try:
            response = self._http.post(url, content=body, headers=headers)
        except httpx.RequestError as error:
            cause = str(error) or type(error).__name__
            raise outage(self.url, cause, may_have_run=not isinstance(error, _NEVER_SENT)) from None
        with suppress(ValueError):
            if isinstance(answer := response.json(), dict):
                return response, answer
        return response, {}

    def _failure_of(self, status: int, retry_after: str | None) -> ClientError | RetryableFailure:
        """The exception for an answer that is not GraphQL, such as a proxy's."""
        if status == httpx.codes.TOO_MANY_REQUESTS:
            failure = RetryableFailure(
                ClientError("RATE_LIMITED", "too many requests"), may_have_run=False
            )
        elif httpx.codes.is_server_error(status):
            failure = outage(self.url, f"HTTP {status}")
        else:
            return wrong_address(self.url, f"HTTP {status}")
        if retry_after and retry_after.isdecimal():
            failure.error.retry_after = float(retry_after)
        return failure


def _converse(
    socket: ClientConnection, request: Json, token: str | None
) -> Generator[Json | None, None, None]:
    """Runs one subscription over graphql-transport-ws, and yields None for each lull."""
    socket.send(json.dumps({"type": "connection_init", "payload": _credentials(token)}))
    is_subscribed = False
    while True:
        try:
            message = json.loads(socket.recv(LULL_SECONDS if is_subscribed else ANSWER_SECONDS))
        except TimeoutError:
            if not is_subscribed:
                raise
            yield None  # no cause for alarm: the socket's own pings notice a dead server
            continue
        match message:
            case {"type": "connection_ack"}:
                socket.send(json.dumps({"type": "subscribe", "id": "1", "payload": request}))
                is_subscribed = True
            case {"type": "ping"}:
                socket.send('{"type":"pong"}')
            case {"type": "error", "payload": errors} | {"payload": {"errors": errors}}:
                raise failure_in({"errors": errors})
            case {"type": "next", "payload": {"data": data}}:
                yield next(iter(data.values()))
            case {"type": "complete"}:
                return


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
            return str(
                url.copy_with(path=url.path.rstrip("/").removesuffix("/graphql") + "/graphql")
            )
    raise ValueError(f"{address!r} is not an address such as http://127.0.0.1:8000")
