"""Whatever a server sends, a command ends with one line and status 2, and `Client` raises."""

import json
import threading
from contextlib import closing
from itertools import count, cycle

import pytest
from websockets.sync.server import serve as serve_sockets

from ciub import Client, ClientError
from ciub.auditing import remote_server
from ciub.client import backoff, exchange
from tests.support import bad_server as bad
from tests.support.liar import Liar
from tests.support.servers import run_ciub

ID = "00000000-0000-4000-8000-000000000000"
TOO_LARGE, MALFORMED, TOO_SLOW = "than the limit of", "malformed", "took more than"
SPOILT = {
    "an endless body": (bad.endless, TOO_LARGE),
    "endless gzip": (bad.endless_gzip, TOO_LARGE),
    "damaged gzip": (lambda _: [bad.GZIP, b"no gzip at all"], "gzip data is damaged"),
    "a dripping body": (bad.dripping(bad.OK + b"\r\n"), TOO_SLOW),
    "a dripping header": (bad.dripping(bad.OK + b"Slow: "), TOO_SLOW),
}
MISSHAPEN = {
    "deep": (b"[" * 100_000, "nested too deeply"),
    "many values": (b"[" + b"[]," * 2_000_000 + b"1]", "values"),
    "extensions": ({"errors": [{"message": "no", "extensions": 5}]}, MALFORMED),
    "a code": ({"errors": [{"message": "no", "extensions": {"code": []}}]}, MALFORMED),
    "a wait": ({"errors": [{"message": "", "extensions": {"retryAfterSeconds": -1}}]}, MALFORMED),
    "a refusal": ({"data": {"checkpoint": {"refusal": 5}}}, MALFORMED),
    "a number for the field": ({"data": {"match": 5}}, MALFORMED),
    "a number": (5, "HTTP 200"),
}
COMMANDS = [["audit"], ["export", "--all"], ["export", ID], ["replay", ID]]


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr(exchange, "ANSWER_SECONDS", 0.3)
    monkeypatch.setattr(remote_server, "FIRST_SECONDS", 0)


def failure_of(*command):
    result = run_ciub(*command)
    assert result.returncode == 2 and result.stderr.count("\n") == 1, result.stderr[:2000]
    return result.stderr


@pytest.mark.parametrize("name", SPOILT)
def test_an_answer_past_a_limit(name, request):
    answer, cause = SPOILT[name]
    if cause == TOO_SLOW:
        request.getfixturevalue("impatient")
    with bad.bad_server(answer) as url, Client(url, retry_seconds=0) as client:
        for command in COMMANDS:
            assert cause in failure_of(*command, "--server", url)
        with pytest.raises(ClientError, match=cause):
            client.match(ID)


def test_endless_redirects():
    with bad.bad_server(bad.endless_redirects) as url:
        assert "redirects more than" in failure_of("export", "--all", "--server", url)


@pytest.mark.parametrize("name", MISSHAPEN)
def test_an_answer_of_the_wrong_shape(name, sqlite_server):
    body, cause = MISSHAPEN[name]
    keys = sqlite_server.get("/.well-known/jwks.json").content

    def answer(path):
        return bad.saying(keys if "jwks" in path else body)(path)

    with bad.bad_server(answer) as url, Client(url) as client:
        assert cause in failure_of("audit", "--server", url)
        with pytest.raises(ClientError, match=cause) as raised:
            client.match(ID)
        assert raised.value.code == "BAD_RESPONSE"
    with bad.bad_server(bad.saying(body)) as url:
        for command in COMMANDS:
            failure_of(*command, "--server", url)


@pytest.mark.parametrize("cursors", ["a", "ab", "abcdefg"])
def test_cursors_that_repeat(cursors, sqlite_server):
    with bad.bad_server(bad.lines_in_a_circle(cursors)) as url:
        assert "round in a circle" in failure_of("export", "--all", "--server", url)
    with Liar(sqlite_server, cursor=lambda _: None, voids=pages([], cycle(cursors))) as liar:
        assert "round in a circle" in failure_of("audit", "--server", liar.url)


@pytest.mark.parametrize(("nodes", "cause"), [(0, "empty pages"), (100, TOO_LARGE)])
def test_a_list_without_an_end(nodes, cause, sqlite_server, monkeypatch):
    monkeypatch.setattr(remote_server, "MOST_LIST_BYTES", 100_000)
    with Liar(
        sqlite_server, cursor=lambda _: None, voids=pages([{"matchId": ID}] * nodes, count())
    ) as liar:
        assert cause in failure_of("audit", "--server", liar.url)


def pages(nodes, cursors):
    return lambda _: {
        "nodes": nodes,
        "pageInfo": {"hasNextPage": True, "endCursor": str(next(cursors))},
    }


def test_all_attempts_at_one_request_fit_into_two_minutes():
    assert remote_server.LATER_SECONDS + backoff.LONGEST_PAUSE + exchange.ANSWER_SECONDS < 120


@pytest.mark.parametrize(
    "message",
    [
        "[" * 100_000,
        " " * (2**25 + 1),
        "no JSON",
        json.dumps({"type": "next", "payload": {"data": 5}}),
        json.dumps({"type": "next", "payload": {"data": {}}}),
        json.dumps({"type": "next", "payload": {"data": {"matchEvents": {"version": "one"}}}}),
        json.dumps({"type": "error", "payload": 5}),
        json.dumps({"type": "error", "payload": []}),
    ],
    ids=range(8),
)
def test_a_bad_message_on_a_socket(message):
    def converse(socket):
        for answer in ('{"type":"connection_ack"}', message):
            socket.recv()
            socket.send(answer)

    protocols = ["graphql-transport-ws"]
    with serve_sockets(converse, "127.0.0.1", 0, subprotocols=protocols) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        client = Client(f"127.0.0.1:{server.socket.getsockname()[1]}", retry_seconds=0)
        with closing(client), pytest.raises(ClientError) as raised:
            next(client.events(ID))
    assert raised.value.code == "BAD_RESPONSE"
