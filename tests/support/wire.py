"""The transports byte by byte, for tests that break their rules."""

import json
import socket
from contextlib import contextmanager

import httpx
import pytest
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

from tests.support.api import Socket

EVENTS = "subscription($id: ID!) { matchEvents(matchId: $id) { version } }"
UPDATES = "subscription($id: ID!) { matchUpdates(matchId: $id) { version } }"

http = httpx.Client(timeout=60, verify=False, limits=httpx.Limits(max_keepalive_connections=0))


def post(server, query, variables=None, *, token=None, headers=None, **members):
    headers = {**({"Authorization": f"Bearer {token}"} if token else {}), **(headers or {})}
    body = {"query": query, "variables": variables, **members}
    return http.post(f"{server.url}/graphql", json=body, headers=headers)


def problem(answer):
    """The first error of an answer or of an `error` message, with its extensions spread."""
    answer = answer.json() if isinstance(answer, httpx.Response) else answer
    error = (answer["payload"] if answer.get("type") == "error" else answer["errors"])[0]
    return {"message": error["message"], **error["extensions"]}


@contextmanager
def bare_socket(server, subprotocols=("graphql-transport-ws",), **options):
    """A WebSocket on which nothing has been said yet."""
    address = server.url.replace("http", "ws", 1) + "/graphql"
    with connect(address, subprotocols=subprotocols, proxy=None, **options) as raw:
        yield Socket(raw)


def closing_of(socket):
    """The close frame that ends a socket, after whatever else comes."""
    with pytest.raises(ConnectionClosed) as closed:
        while True:
            socket.receive()
    return closed.value.rcvd


@contextmanager
def event_stream(caller, query, **variables):
    """An iterator over (event, data), where a keep-alive is (None, None)."""
    headers = {"Accept": "text/event-stream"}
    if caller.token:
        headers["Authorization"] = f"Bearer {caller.token}"
    body = {"query": query, "variables": variables}
    with http.stream("POST", f"{caller.url}/graphql", json=body, headers=headers) as response:
        assert response.headers["content-type"].startswith("text/event-stream"), response.read()
        yield _events(response.iter_lines())


def _events(lines):
    fields = {}
    for line in lines:
        name, _, value = line.partition(":")
        fields[name] = value.strip()
        if not line:
            yield fields.get("event"), json.loads(fields.get("data") or "null")
            fields = {}


def next_event(events):
    return next(event for event in events if event[0])


def tcp(server, receive_buffer=None):
    connection = socket.socket()
    if receive_buffer:
        connection.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, receive_buffer)
    connection.settimeout(60)
    connection.connect(("127.0.0.1", httpx.URL(server.url).port))
    return connection
