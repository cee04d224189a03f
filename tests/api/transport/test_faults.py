"""Subscribers, tokens, storage and the server itself, each failing in its own way."""

import asyncio
import gc
import inspect
import json
import socket as sockets
import struct
import threading
from contextlib import ExitStack, closing
from itertools import islice

import pytest
from websockets.asyncio.client import connect
from websockets.frames import Opcode
from websockets.sync.client import ClientConnection

from api.app import drain
from api.execution.fast_engine import FastEngine
from api.execution.strawberry_engine import StrawberryEngine
from api.transport.websocket.endpoint import PROTOCOL
from infra.errors import StorageUnavailable
from tests.support.api import Game
from tests.support.services import Postgres
from tests.support.stored import save
from tests.support.table import Table
from tests.support.waiting import eventually
from tests.support.wire import (
    EVENTS,
    UPDATES,
    bare_socket,
    closing_of,
    event_stream,
    next_event,
    post,
    problem,
    tcp,
)

linux_only = pytest.mark.skipif(not hasattr(sockets, "TCP_USER_TIMEOUT"), reason="needs Linux")


def open_sockets(server):
    return len(server.server.app.state.gateway.sockets)


def in_loop(server, look):
    async def looking():
        return look()

    return server.call(looking())


def request_event_stream(connection, query, **variables):
    body = json.dumps({"query": query, "variables": variables}).encode()
    connection.sendall(
        b"POST /graphql HTTP/1.1\r\nHost: ciub\r\nAccept: text/event-stream\r\n"
        b"Content-Type: application/json\r\nContent-Length: %d\r\n\r\n%b" % (len(body), body)
    )


def bulky_history(server):
    """A subscription to far more than the buffers between a server and its client hold."""
    table = Table.started().play_randomly(150)
    save(server.services.store, table)
    selection = f"version {'a' * 60_000}: at"
    return f'subscription {{ matchEvents(matchId: "{table.id}") {{ {selection} }} }}', table


def test_a_reader_that_pauses_misses_nothing_and_delays_nobody(sqlite_server):
    query, table = bulky_history(sqlite_server)
    slow = tcp(sqlite_server, receive_buffer=65_536)
    with sqlite_server.anonymous().socket(sock=slow, max_queue=1) as socket:
        socket.start("1", query)
        Game([sqlite_server.register("Ada"), sqlite_server.register("Bo")]).play_randomly(5)
        connections = sqlite_server.server.server_state.connections
        held = in_loop(
            sqlite_server, lambda: sum(c.transport.get_write_buffer_size() for c in connections)
        )
        assert held < 250_000
        versions = [event["version"] for event in islice(socket.values(), len(table.entries))]
    assert versions == list(range(1, len(table.entries) + 1))


@linux_only
def test_a_reader_that_stays_stalled_is_dropped(serve_with):
    server = serve_with(stall_seconds=1)
    query, _ = bulky_history(server)
    with (
        tcp(server, receive_buffer=4096) as stream,
        server.anonymous().socket(sock=tcp(server, 4096), max_queue=1, close_timeout=0) as socket,
    ):
        request_event_stream(stream, query)
        assert stream.recv(12) == b"HTTP/1.1 200"
        socket.start("1", query)
        eventually(lambda: open_sockets(server) == 0, timeout=20)
        assert closing_of(socket) is None  # no `complete` and no goodbye: the client resumes


def test_readers_that_are_stuck_do_not_hold_up_a_shutdown(sqlite_server, monkeypatch, caplog):
    monkeypatch.setattr("ciub.server.DRAIN_SECONDS", 600)
    query, _ = bulky_history(server := sqlite_server)
    connections = server.server.server_state.connections
    with (
        tcp(server, receive_buffer=4096) as stream,
        server.anonymous().socket(sock=tcp(server, 4096), max_queue=1, close_timeout=0) as socket,
    ):
        request_event_stream(stream, query)
        socket.start("1", query)
        eventually(
            lambda: sum(not c.transport.get_write_buffer_size() for c in [*connections]) == 0
        )
        server.close()
    assert "timeout graceful shutdown exceeded" not in caplog.text


def test_subscribers_that_vanish_leave_nothing_behind(sqlite_server):
    server, ada = sqlite_server, sqlite_server.register("Ada")
    match_id = ada.must("createMatch")["id"]

    def remains():
        gc.collect()
        return {
            "sockets": open_sockets(server),
            "websockets": sum(type(each).__name__ == "_Socket" for each in gc.get_objects()),
            "subscriptions": sum(
                getattr(each, "ag_code", None)
                in (FastEngine.subscribe.__code__, StrawberryEngine.subscribe.__code__)
                for each in gc.get_objects()
                if inspect.isasyncgen(each) and each.ag_frame
            ),
            "connections": len(server.server.server_state.connections),
            "handlers": len(server.server.server_state.tasks),
        }

    tasks_before = in_loop(server, lambda: len(asyncio.all_tasks()))

    async def come_and_vanish():
        address = server.url.replace("http", "ws") + "/graphql"
        hello = {"type": "connection_init", "payload": {"authorization": ada.token}}
        payload = {"query": EVENTS, "variables": {"id": match_id}}
        clients = [await connect(address, subprotocols=[PROTOCOL], proxy=None) for _ in range(150)]
        for client in clients:
            await client.send(json.dumps(hello))
            await client.send(json.dumps({"type": "subscribe", "id": "1", "payload": payload}))
        for client in clients:
            assert "connection_ack" in await client.recv() and "next" in await client.recv()
        assert in_loop(server, remains)["subscriptions"] >= 300
        for client in clients:
            client.transport.abort()

    with ExitStack() as stack:
        for _ in range(150):
            stream = stack.enter_context(tcp(server))
            stream.setsockopt(sockets.SOL_SOCKET, sockets.SO_LINGER, struct.pack("ii", 1, 0))
            request_event_stream(stream, EVENTS, id=match_id)
            assert stream.recv(12) == b"HTTP/1.1 200"
        asyncio.run(come_and_vanish())
    eventually(lambda: open_sockets(server) == 0 and not server.server.server_state.tasks)
    eventually(lambda: not any(in_loop(server, remains).values()), timeout=20)
    eventually(lambda: in_loop(server, lambda: len(asyncio.all_tasks())) <= tasks_before + 2)


def test_an_idle_socket_and_an_idle_event_stream_are_never_silent(serve_with):
    server = serve_with(keep_alive_seconds=0.05)
    ada = server.register("Ada")
    match_id = ada.must("createMatch")["id"]
    pings = threading.Semaphore(0)

    class Counting(ClientConnection):
        def process_event(self, event):
            if getattr(event, "opcode", None) is Opcode.PING:
                pings.release()
            super().process_event(event)

    with ada.socket(create_connection=Counting), event_stream(ada, EVENTS, id=match_id) as events:
        assert all(pings.acquire(timeout=10) for _ in range(3))
        assert len(list(islice((event for event in events if event == (None, None)), 4))) == 4


def test_a_revoked_token_loses_its_subscriptions_on_another_replica(serve, sqlite_url):
    here, there = serve(sqlite_url), serve(sqlite_url, work=False)
    ada, bo = here.register("Ada"), here.register("Bo")
    match_id = ada.must("createMatch")["id"]
    with (
        ada.at(there).socket() as socket,
        event_stream(ada.at(there), UPDATES, id=match_id) as events,
        bo.at(there).subscription(UPDATES, id=match_id) as bystander,
    ):
        socket.start("1", UPDATES, id=match_id)
        assert socket.receive()["type"] == next_event(events)[0] == "next"
        assert ada.mutate("logOut", "refusal { code }") == {"refusal": None}

        assert problem(socket.receive())["code"] == "UNAUTHENTICATED"
        assert problem(next_event(events)[1])["code"] == "UNAUTHENTICATED"
        socket.start("2", "mutation { createMatch(input: {}) { refusal { code } } }")
        refusal = socket.receive()["payload"]["data"]["createMatch"]["refusal"]
        assert refusal == {"code": "UNAUTHENTICATED"}
        version = bo.must("joinMatch", matchId=match_id)["version"]
        assert {"version": version} in bystander


@pytest.mark.system
def test_a_database_that_stops_gives_coded_errors_without_internals(serve):
    with closing(Postgres()) as postgres:
        server = serve(postgres.new_database(), work=False)
        ada = server.register("Ada")
        match_id = ada.must("createMatch")["id"]
        with ada.socket() as socket:
            socket.start("1", UPDATES, id=match_id)
            assert socket.receive()["type"] == "next"
            postgres.stop()
            in_loop(server, lambda: server.services.play.matches[match_id].note_log_version(99))
            errors = [
                problem(post(server, "{ lobbies { __typename } }")),
                problem(socket.receive()),
            ]
        for error in errors:
            assert (error["code"], error["retryable"]) == ("UNAVAILABLE", True)
            assert error["message"].startswith("the database is unavailable; try again")
        assert "'lobies'" in problem(post(server, "{ lobies { __typename } }"))["message"]
        postgres.start()


@pytest.mark.parametrize(
    ("failure", "code"),
    [(StorageUnavailable("secret"), "UNAVAILABLE"), (KeyError("secret"), "INTERNAL")],
)
def test_a_failure_is_logged_and_not_shown(
    shared_server, player, monkeypatch, caplog, failure, code
):
    async def fail(token):
        raise failure

    monkeypatch.setattr(shared_server.services.accounts, "authenticate", fail)
    with player.socket() as socket, event_stream(player, UPDATES, id="1") as events:
        socket.start("1", UPDATES, id="1")
        answers = [player.post("{ me { id } }"), socket.receive(), next_event(events)[1]]
    assert [problem(answer)["code"] for answer in answers] == [code] * 3
    assert "secret" not in json.dumps(answers) and "secret" in caplog.text


def test_draining_answers_what_was_accepted_and_sends_the_rest_away(sqlite_server, monkeypatch):
    server, ada = sqlite_server, sqlite_server.register("Ada")
    match_id = ada.must("createMatch")["id"]
    began, may_end = threading.Event(), threading.Event()
    register = server.services.accounts.credentials.register

    async def register_slowly(*arguments, **options):
        began.set()
        await asyncio.to_thread(may_end.wait, 20)
        return await register(*arguments, **options)

    monkeypatch.setattr(server.services.accounts.credentials, "register", register_slowly)
    with ada.socket() as socket, event_stream(ada, UPDATES, id=match_id) as events:
        assert next_event(events)[0] == "next"
        socket.start("accepted", 'mutation { register(input: {name: "Bo"}) { token } }')
        assert began.wait(60)
        drained = asyncio.run_coroutine_threadsafe(drain(server.server.app), server.loop)
        assert [event for event, _ in events if event] == []

        socket.start("late", "{ me { id } }")
        late = post(server, "{ me { id } }")
        assert (late.status_code, late.headers["retry-after"]) == (503, "1")
        assert problem(socket.receive()) == problem(late) and problem(late)["retryable"]
        with bare_socket(server) as newcomer:
            assert closing_of(newcomer).code == 1012

        may_end.set()
        assert socket.receive()["payload"]["data"]["register"]["token"]
        assert closing_of(socket).code == 1012
    drained.result(60)


@pytest.mark.parametrize(
    "sent",
    [
        b"",
        b"POST /graphql HTTP/1.1\r\nHost: ciub",
        b"POST /graphql HTTP/1.1\r\nContent-Type: application/json\r\nContent-Length: 9\r\n\r\n{",
    ],
    ids=["nothing", "half a head", "half a body"],
)
def test_a_request_that_never_ends_is_dropped_but_a_stream_is_not(serve_with, sent):
    server = serve_with(request_seconds=1)
    ada = server.register("Ada")
    match_id = ada.must("createMatch")["id"]
    with (
        event_stream(ada, UPDATES, id=match_id) as events,
        ada.socket() as socket,
        tcp(server) as idle,
    ):
        idle.sendall(sent)
        assert idle.recv(100) == b""
        socket.start(
            "1", f'mutation {{ leaveMatch(input: {{matchId: "{match_id}"}}) {{ __typename }} }}'
        )
        assert ("complete", None) in events


def test_headers_have_a_limit(shared_server):
    with tcp(shared_server) as connection:
        connection.sendall(b"GET /graphql HTTP/1.1\r\nCookie: " + b"a" * 116_400)
        answer = connection.makefile("rb").read()
    assert answer.startswith(b"HTTP/1.1 431") and b"REQUEST_TOO_LARGE" in answer
