"""The limits, as a client meets them on each transport."""

import resource
import sys
from concurrent.futures import ThreadPoolExecutor
from ipaddress import ip_network
from itertools import islice

import psutil
import pytest
from graphql import get_named_type, is_list_type, is_non_null_type

from api.schema import schema
from tests.support.api import Game
from tests.support.stored import save
from tests.support.table import Table
from tests.support.waiting import eventually
from tests.support.wire import (
    EVENTS,
    bare_socket,
    closing_of,
    event_stream,
    next_event,
    post,
    problem,
)

CREATE = """mutation { __typename made: createMatch(input: {}) {
    __typename match { id } events { version } ...Why
} } fragment Why on MatchPayload { refusal { code retryAfterSeconds } }"""


def repeated(template, times):
    return " ".join(template.replace("N+1", str(n + 1)).replace("#", str(n)) for n in range(times))


def on_matches(selection):
    return f"{{ matches(first: 100) {{ nodes {{ {selection} }} }} }}"


EXCESSES = {
    "tokens": ("DOCUMENT_TOO_LONG", "{" + "me { id } " * 2000 + "}"),
    "comments": ("DOCUMENT_TOO_LONG", "#\n" * 20_000 + "{ me { id } }"),
    "nesting": ("TOO_DEEP", "{ me " * 1000 + "}" * 1000),
    "aliases": ("TOO_MANY_ALIASES", "{" + repeated("a#: __typename", 201) + "}"),
    "aliases in fragments": (
        "TOO_MANY_ALIASES",
        "{" + repeated("a#: me { ...F }", 20) + "} fragment F on Player {"
        + repeated("a#: id", 20) + "}",
    ),
    "a repeated field": ("TOO_COSTLY", "{" + "me { id } " * 240 + "}"),
    "a fragment bomb": (
        "TOO_COSTLY",
        "{ ...F0 }" + repeated("fragment F# on Query { ...FN+1 ...FN+1 }", 90)
        + "fragment F90 on Query { me { id } }",
    ),
    "nested pages": ("TOO_COSTLY", on_matches("events(first: 1000) { version at description }")),
    "a long alias": ("TOO_COSTLY", on_matches("events {" + "a" * 90_000 + ": version }")),
    "old boards": ("TOO_COSTLY", on_matches(repeated("a#: board(version: #) { turn }", 3))),
    "verifications": ("TOO_COSTLY", on_matches("verification { valid }")),
    "odds": ("TOO_COSTLY", on_matches("board { odds { __typename } }")),
    "introspection": (
        "GRAPHQL_VALIDATION_FAILED",
        "{ __schema { types {" + "fields { type { " * 15 + "name" + "} }" * 15 + "} } }",
    ),
}  # fmt: skip


def by_http(caller, query):
    return post(caller, query)


def by_websocket(caller, query):
    with caller.socket() as socket:
        socket.start("1", query)
        return socket.receive()


def by_event_stream(caller, query):
    with event_stream(caller, query) as events:
        return next_event(events)[1]


TRANSPORTS = [by_http, by_websocket, by_event_stream]


@pytest.mark.parametrize("ask", TRANSPORTS)
@pytest.mark.parametrize("excess", EXCESSES)
def test_too_much_gets_a_coded_refusal(shared_server, ask, excess):
    code, query = EXCESSES[excess]
    error = problem(ask(shared_server.anonymous(), query))
    assert (error["code"], error["retryable"]) == (code, False)


@pytest.mark.skipif(sys.platform != "linux", reason="sets another process's limits")
def test_a_match_goes_on_while_a_capped_server_refuses_excesses(spawn, sqlite_url):
    server = spawn(sqlite_url)
    game = Game([server.register("Ada"), server.register("Bo")]).play_randomly(2)
    process = psutil.Process(server.process.pid)
    # Past either cap, the server fails or is killed.
    most_bytes = process.memory_info().data + 200_000_000
    most_seconds = int(sum(process.cpu_times()[:2])) + 15
    process.rlimit(resource.RLIMIT_DATA, (most_bytes, most_bytes))
    process.rlimit(resource.RLIMIT_CPU, (most_seconds, most_seconds))

    def overdo(ask):
        return [problem(ask(server.anonymous(), query))["code"] for _, query in EXCESSES.values()]

    with ThreadPoolExecutor() as pool:
        answers = pool.map(overdo, TRANSPORTS)
        huge = pool.submit(post, server, "{ me { id } }", {"a": "x" * 20_000_000})
        game.play_randomly(20)
        assert list(answers) == [[code for code, _ in EXCESSES.values()]] * len(TRANSPORTS)
        assert huge.result().status_code == 413
    assert "Traceback" not in server.output()


def test_over_its_rate_a_mutation_is_refused_and_a_query_gets_429(serve_with):
    server = serve_with(rate_limit=True, token_operations_per_minute=1)
    ada = server.register("Ada")
    assert ada.query(CREATE)["made"]["refusal"] is None

    response = post(server, CREATE, token=ada.token)
    made = response.json()["data"]["made"]
    wait = made["refusal"]["retryAfterSeconds"]
    refusal = {"code": "RATE_LIMITED", "retryAfterSeconds": wait}
    assert made == {"__typename": "MatchPayload", "match": None, "events": [], "refusal": refusal}
    assert 0 < wait <= int(response.headers["retry-after"]) <= 61
    assert by_websocket(ada, CREATE)["payload"]["data"]["made"]["refusal"]["code"] == "RATE_LIMITED"

    response = post(server, "{ me { id } }", token=ada.token)
    assert response.status_code == 429 and int(response.headers["retry-after"]) > 0
    for error in problem(response), problem(by_websocket(ada, "{ me { id } }")):
        assert error["code"] == "RATE_LIMITED" and error["retryable"] and error["retryAfterSeconds"]

    lobbies = eventually(
        lambda: server.anonymous().query("{ lobbies { nodes { id } } }")["lobbies"]["nodes"]
    )
    assert len(lobbies) == 1


def test_every_mutation_can_be_refused_for_its_rate():
    for name, field in schema._schema.mutation_type.fields.items():
        members = get_named_type(field.type).fields
        required = [each.type.of_type for each in members.values() if is_non_null_type(each.type)]
        assert "refusal" in members and all(map(is_list_type, required)), name


def test_a_costly_operation_counts_as_many(serve_with):
    server = serve_with(rate_limit=True, address_operations_per_minute=20)
    assert post(server, '{ match(id: "") { verification { valid } } }').is_success
    assert post(server, '{ match(id: "") { verification { valid } } }').status_code == 429


def test_documents_that_fail_have_a_rate_too(serve_with):
    server = serve_with(rate_limit=True, new_document_bytes_per_minute=1000)
    valid, invalid = "{ me { id } }".ljust(400), "{ nothing }".ljust(400)
    statuses = [post(server, query).status_code for query in (valid, invalid, invalid, valid)]
    assert statuses == [200, 200, 429, 200]


@pytest.mark.parametrize(("proxies", "second"), [([], "RATE_LIMITED"), (["127.0.0.1"], None)])
def test_a_forwarded_address_counts_only_from_a_trusted_proxy(serve_with, proxies, second):
    trusted = tuple(map(ip_network, proxies))
    server = serve_with(rate_limit=True, registrations_per_hour=1, trusted_proxies=trusted)

    def register(name, address):
        query = f'mutation {{ register(input: {{name: "{name}"}}) {{ refusal {{ code }} }} }}'
        answer = post(server, query, headers={"X-Forwarded-For": address}).json()
        return (answer["data"]["register"]["refusal"] or {}).get("code")

    assert (register("Ada", "192.0.2.1"), register("Bo", "192.0.2.2")) == (None, second)


def test_sockets_and_event_streams_are_limited_together(serve_with):
    server = serve_with(rate_limit=True, max_sockets_per_address=2)
    ada = server.register("Ada")
    match_id = ada.must("createMatch")["id"]
    with ada.socket(), event_stream(ada, EVENTS, id=match_id):
        with bare_socket(server) as third:
            closing = closing_of(third)
        assert closing.code == 1013 and closing.reason.startswith("TOO_MANY_SOCKETS")
        response = post(server, EVENTS, {"id": match_id}, headers={"Accept": "text/event-stream"})
        assert (response.status_code, problem(response)["code"]) == (429, "TOO_MANY_SOCKETS")
    eventually(lambda: len(server.server.app.state.gateway.sockets) == 0)
    assert by_websocket(ada, "{ __typename }")["type"] == "next"


def test_a_subscription_that_sends_much_is_charged_for_it(serve_with):
    server = serve_with(rate_limit=True, address_operations_per_minute=60)
    table = Table.started().play_randomly(30)
    save(server.services.store, table)
    wide = f'subscription {{ matchEvents(matchId: "{table.id}") {{ version {"a" * 25_000}: at }} }}'
    with server.anonymous().subscription(wide) as events:
        versions = [event["version"] for event in islice(events, len(table.entries))]
    assert versions == list(range(1, len(table.entries) + 1))
    assert server.services.rates.charge_sent("127.0.0.1", None, 50) > 0
    server.call(server.services.rates.admit_operation("127.0.0.1", None, 50))  # it costs no move
