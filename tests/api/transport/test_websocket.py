import json

import pytest

from tests.support.wire import EVENTS, bare_socket, closing_of, problem

INIT = '{"type":"connection_init"}'
CREATE = "mutation { createMatch(input: {}) { match { id } refusal { code } } }"


def test_queries_mutations_and_subscriptions_share_a_socket(player):
    with player.socket() as socket:
        socket.start("a", CREATE)
        match_id = socket.receive()["payload"]["data"]["createMatch"]["match"]["id"]
        assert socket.receive() == {"id": "a", "type": "complete"}
        socket.start("a", EVENTS, id=match_id)
        assert socket.receive()["payload"] == {"data": {"matchEvents": {"version": 1}}}
        socket.start('"\\\n', "{ me { id } }")
        while (message := socket.receive())["id"] == "a":
            pass
        data = {"me": {"id": player.id}}
        assert message == {"id": '"\\\n', "type": "next", "payload": {"data": data}}


@pytest.mark.parametrize(
    "options",
    [
        lambda token: ({"Authorization": f"bearer  {token} "}, {}),
        lambda token: ({"headers": {"authorization": f"Bearer {token}"}}, {}),
        lambda token: (None, {"Authorization": f"Bearer {token}"}),
    ],
    ids=["as typed", "under headers", "in the handshake"],
)
def test_a_token_is_found_where_clients_put_it(shared_server, player, options):
    payload, headers = options(player.token)
    with bare_socket(shared_server, additional_headers=headers) as socket:
        socket.raw.send(json.dumps({"type": "connection_init", "payload": payload}))
        assert socket.receive() == {"type": "connection_ack"}
        socket.start("1", "{ me { id } }")
        assert socket.receive()["payload"]["data"] == {"me": {"id": player.id}}


@pytest.mark.parametrize(
    ("messages", "code", "reason"),
    [
        (["nonsense"], 4400, "cannot be read"),
        ([b"\xff"], 4400, "cannot be read"),
        (["null"], 4400, "Expected `object`"),
        (['{"payload":' + "[" * 50_000], 4400, "cannot be read"),
        (['{"type":"connection_init","payload":1}'], 4400, "payload is an object"),
        ([INIT, '{"type":"%s"}' % ("é" * 200)], 4400, "cannot send"),
        ([INIT, '{"type":"subscribe"}'], 4400, "needs an id"),
        (['{"type":"subscribe","id":"1"}'], 4401, "connection_init first"),
        ([INIT, r'{"type":"subscribe","id":"1","payload":{"query":"\ud800"}}'], 4400, "surrogate"),
        ([INIT, INIT], 4429, "twice"),
        ([INIT, " " * 100_001], 1009, "100000"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_breach_of_the_protocol_closes_with_its_reason(shared_server, messages, code, reason):
    with bare_socket(shared_server) as socket:
        for message in messages:
            socket.raw.send(message)
        closing = closing_of(socket)
    assert closing.code == code and reason in closing.reason


def test_the_old_protocol_is_told_of_the_new_one(shared_server):
    with bare_socket(shared_server, subprotocols=["graphql-ws"]) as socket:
        closing = closing_of(socket)
    assert closing.code == 4406 and "graphql-transport-ws" in closing.reason


@pytest.mark.parametrize(
    ("payload", "code", "named"),
    [
        ({"query": "subscription { matchEvents("}, "GRAPHQL_PARSE_FAILED", "Expected Name"),
        ({"query": "subscription { matchEvnts }"}, "GRAPHQL_VALIDATION_FAILED", "matchEvnts"),
        ({"query": EVENTS}, "BAD_USER_INPUT", "$id"),
        ({"query": EVENTS, "variables": {"id": "none"}}, "NOT_FOUND", "'none'"),
        ({"query": 1}, "BAD_REQUEST", "$.query"),
        (None, "BAD_REQUEST", "JSON object"),
    ],
)
def test_a_bad_operation_gets_an_error_and_the_socket_goes_on(player, payload, code, named):
    with player.socket() as socket:
        socket.raw.send(json.dumps({"type": "subscribe", "id": "1", "payload": payload}))
        error = problem(socket.receive())
        assert error["code"] == code and named in error["message"]
        socket.start("1", "{ __typename }")
        assert socket.receive()["payload"] == {"data": {"__typename": "Query"}}


def test_an_id_is_free_again_only_once_it_is_completed(player):
    match_id = player.must("createMatch")["id"]
    with player.socket() as socket:
        for _ in range(3):
            socket.start("1", EVENTS, id=match_id)
            socket.raw.send('{"type":"complete","id":"1"}')
        socket.raw.send('{"type":"ping"}')
        while json.loads(socket.raw.recv(60))["type"] != "pong":
            pass
        socket.start("1", EVENTS, id=match_id)
        socket.start("1", EVENTS, id=match_id)
        assert closing_of(socket).code == 4409


def test_a_flood_of_operations_is_answered_in_full(player):
    with player.socket(max_queue=None) as socket:
        for number in range(500):
            socket.start(str(number), "{ lobbies(first: 0) { __typename } }")
        messages = [socket.receive() for _ in range(1000)]
    assert {int(each["id"]) for each in messages if each["type"] == "next"} == set(range(500))


def test_a_silent_socket_is_closed(serve_with):
    with bare_socket(serve_with(connection_init_seconds=0.1)) as socket:
        assert closing_of(socket).code == 4408


def test_subscriptions_on_a_socket_are_limited(serve_with):
    player = serve_with(max_subscriptions_per_socket=2).register("Ada")
    match_id = player.must("createMatch")["id"]

    def first_answer(id):
        socket.start(id, EVENTS, id=match_id)
        while (message := socket.receive())["id"] != id:
            pass
        return message

    with player.socket() as socket:
        assert first_answer("1")["type"] == first_answer("2")["type"] == "next"
        assert problem(first_answer("3"))["code"] == "TOO_MANY_SUBSCRIPTIONS"
        socket.raw.send('{"type":"complete","id":"1"}')
        assert first_answer("3")["type"] == "next"
