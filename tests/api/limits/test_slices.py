"""A large operation runs in parts, with the same answer, and every route has a rate."""

import asyncio
import gzip
import json
from collections import Counter
from ipaddress import ip_network
from itertools import count

import pytest
from graphql import get_introspection_query

from api.common.context import Context
from api.execution import planner
from api.execution.documents import Documents
from api.execution.engine import create_engine
from api.limits import rates
from api.limits.limits import Limits
from api.schema import schema
from infra.concurrency import time_slices
from infra.concurrency.clients import CLIENT, Client
from infra.concurrency.heavy_lane import HeavyLane
from infra.concurrency.time_slices import Stopwatch
from tests.support.api import Game
from tests.support.records import finished_table
from tests.support.stored import save
from tests.support.waiting import eventually
from tests.support.wire import http, post, problem

LOOPBACK = (ip_network("127.0.0.1"),)
EVENTS = "events(first: 1000) { version hash actor { name } ... on DiceRolled { dice { face } } }"
FAILING = "{ matches { nodes { id board(version: 99999) { turn } players { name } } } }"


@pytest.fixture
def quick_clock(monkeypatch):
    """Each look at the time takes a twentieth of a slice, however fast the machine is."""
    ticks = count()
    monkeypatch.setattr(time_slices, "perf_counter", lambda: next(ticks) / 20_000)


@pytest.mark.parametrize("by_strawberry", [False, True])
@pytest.mark.parametrize("query", ["introspection", "events", "errors"])
def test_an_operation_in_parts_has_the_same_answer(
    sqlite_server, quick_clock, monkeypatch, query, by_strawberry
):
    monkeypatch.setattr(planner, "MOST_FIELDS", 1)
    save(sqlite_server.services.store, table := finished_table())
    players = [sqlite_server.register("Ada"), sqlite_server.register("Bo")]
    for _ in range(8 * (query == "errors")):
        Game(players)
    text = {
        "introspection": get_introspection_query(descriptions=False),
        "events": f'{{ match(id: "{table.id}") {{ {EVENTS} }} }}',
        "errors": FAILING,
    }[query]
    operation = Documents(schema._schema, Limits()).check(text)
    engine, stopwatch = create_engine([], by_strawberry=by_strawberry), Stopwatch()

    async def answer(client):
        CLIENT.set(client)
        found = json.loads(await engine.execute(operation, {}, Context(sqlite_server.services)))
        return found["data"], sorted(each["path"] for each in found.get("errors", []))

    whole = sqlite_server.call(answer(None))
    assert sqlite_server.call(answer(Client(stopwatch, 45, "an address"))) == whole
    assert len(whole[1]) == 9 * (query == "errors") and stopwatch.iteration > 2


def test_a_client_gets_one_slice_of_an_iteration_and_others_go_between(monkeypatch):
    monkeypatch.setattr(time_slices, "perf_counter", lambda: 1.0)

    async def scenario():
        stopwatch, order = Stopwatch(), []

        async def work(client):
            await client.reads.turn()
            order.append((client.address, stopwatch.iteration))

        greedy, modest = (Client(stopwatch, 45, name) for name in ("greedy", "modest"))
        await asyncio.gather(*(work(greedy) for _ in range(500)), work(modest))
        return order

    order = asyncio.run(scenario())
    assert ("modest", 0) in order and len(order) == 501
    assert max(map(order.count, set(order))) <= time_slices.TURNS_PER_SLICE


def test_a_client_over_its_share_waits_only_while_another_needs_the_server(monkeypatch):
    now = [100.0]
    monkeypatch.setattr(time_slices, "perf_counter", lambda: now[0])

    async def scenario():
        stopwatch = Stopwatch()
        greedy, modest = (Client(stopwatch, 45, name) for name in ("greedy", "modest"))
        greedy.reads.add(1)
        assert not (greedy.reads.is_used_up() or modest.moves.is_used_up())
        assert greedy.reads.is_used_up() and not greedy.moves.is_used_up()
        stopwatch.switch_to(None)
        now[0] += 2 * time_slices.NEED_SECONDS
        assert not greedy.reads.is_used_up()

    asyncio.run(scenario())


@pytest.mark.parametrize(
    "path", ["/", "/web/verifier.js", "/schema.graphql", "/device", "/nothing", "/healthz"]
)
def test_every_path_has_a_rate_and_costs_no_move(sqlite_url, serve, monkeypatch, path):
    monkeypatch.setattr(rates, "REQUESTS_PER_MINUTE", 0)
    server = serve(sqlite_url, limits=Limits(address_operations_per_minute=3))
    *admitted, refused = (http.get(server.url + path) for _ in range(4))

    assert 429 not in {each.status_code for each in admitted}
    assert (refused.status_code, problem(refused)["code"]) == (429, "RATE_LIMITED")
    assert int(refused.headers["Retry-After"]) > 0
    assert post(server, "{ __typename }").status_code == 200


def test_a_file_of_the_page_is_compressed_once(sqlite_server, monkeypatch):
    plain = http.get(f"{sqlite_server.url}/web/verifier.js", headers={"Accept-Encoding": ""})
    monkeypatch.delattr(gzip, "compress")
    packed = http.get(plain.url, headers={"Accept-Encoding": "gzip"})
    known = http.get(plain.url, headers={"If-None-Match": plain.headers["ETag"]})

    assert "Content-Encoding" not in plain.headers and packed.headers["Content-Encoding"] == "gzip"
    assert (packed.content, known.status_code) == (plain.content, 304)


def test_bots_queue_by_the_address_that_seated_them(database_url, serve, monkeypatch):
    server = serve(database_url, limits=Limits(trusted_proxies=LOOPBACK), work=False)
    queued, run_for = {}, HeavyLane.run_for

    def noted(lane, client, job):
        queued[asyncio.current_task()] = client
        return run_for(lane, client, job)

    monkeypatch.setattr(HeavyLane, "run_for", noted)
    add = "mutation($id: ID!) { addBot(input: {matchId: $id, level: EASY}) { refusal { code } } }"
    for number, address in enumerate(["10.0.0.1", "10.0.0.1", "10.0.0.2"]):
        host = server.register(f"Host {number}")
        id = host.must("createMatch")["id"]
        for _ in range(2):
            post(server, add, {"id": id}, token=host.token, headers={"X-Forwarded-For": address})
        host.must("startMatch", matchId=id)
        host.must("resign", matchId=id)
    serve(database_url, limits=Limits())

    eventually(lambda: len(queued) == 3)
    assert sorted(Counter(queued.values()).values()) == [1, 2]
