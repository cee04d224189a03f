"""What keeps one client from holding up the others. `make bench ARGS=fairness` has the times."""

import asyncio
import json
import os
from concurrent.futures import ThreadPoolExecutor
from threading import Event

import pytest

from api.limits import read_queue
from api.limits.limits import Limits
from infra.concurrency import heavy_lane
from infra.event_log import EventLog
from projections.boards import Boards
from projections.lobbies import Lobbies
from tests.support.api import Game
from tests.support.play import finished
from tests.support.waiting import eventually
from tests.support.wire import EVENTS, post, problem, tcp

PAST = "query($id: ID!) { match(id: $id) { %s } }"
BOARDS = PAST % " ".join(f"v{n}: board(version: {n}) {{ turn }}" for n in range(1, 6))


@pytest.fixture
def server(sqlite_url, serve):
    return serve(sqlite_url, limits=Limits())


@pytest.fixture
def players(server):
    return [server.register("Ada"), server.register("Bo")]


@pytest.fixture
def jobs(server, monkeypatch):
    """The work that has reached the heavy lane's processes."""
    lane, seen = server.services.load.heavy_lane, []
    in_worker = lane.in_worker
    monkeypatch.setattr(lane, "in_worker", lambda work: seen.append(work) or in_worker(work))
    return seen


@pytest.fixture
def blocked_lane(server):
    """Fills the heavy lane until it is called."""
    lane, is_over = server.services.load.heavy_lane, asyncio.Event()
    for _ in range(heavy_lane.MAX_PROCESSES):
        asyncio.run_coroutine_threadsafe(lane.run_for(None, is_over.wait), server.loop)

    def unblock():
        server.loop.call_soon_threadsafe(is_over.set)

    yield unblock
    unblock()


def waiting_jobs(server):
    return server.services.load.heavy_lane.waiting("127.0.0.1")


def test_moves_and_probes_go_on_while_every_reader_is_stuck(database_url, serve):
    first, server = serve(database_url), serve(database_url, limits=Limits())
    game = Game([first.register("Ada"), first.register("Bo")])
    game.players = [player.at(server) for player in game.players]  # its caches are cold
    is_over = Event()
    try:
        for _ in range(20):
            read = server.services.store.database.in_reader(lambda: is_over.wait(100))
            asyncio.run_coroutine_threadsafe(read, server.loop)
        payload = game.mover.mutate("rollDice", "events { version }", matchId=game.id)
        assert payload["events"] and server.get("/readyz").is_success
    finally:
        is_over.set()


def test_a_strangers_commands_take_one_place_in_a_matchs_line(server, players):
    game, stranger = Game(players), server.register("Eve")
    lock = server.services.play.matches[game.id].command_lock
    roll = "mutation($id: ID!) { rollDice(input: {matchId: $id}) { events { version } } }"
    server.call(lock.acquire())
    with stranger.socket() as flood, game.mover.socket() as socket:
        for number in range(50):
            flood.start(str(number), roll, id=game.id)
        eventually(
            lambda: len(server.services.play.pending_moves._unsettled) == 50 and lock._waiters
        )
        ahead = len(lock._waiters)  # the first found nobody there, and took no place
        socket.start("move", roll, id=game.id)
        eventually(lambda: len(lock._waiters) > ahead)
        assert len(lock._waiters) <= 3
        server.loop.call_soon_threadsafe(lock.release)
        assert socket.receive()["payload"]["data"]["rollDice"]["events"]


def test_a_command_holds_no_match_while_it_waits_behind_its_own_client(server, players):
    game, is_over = Game(players), Event()
    mover, first = game.mover, {"matchId": game.id, "requestId": "first"}
    answer = mover.mutate("rollDice", "events { hash }", **first)
    game.match = mover.match(game.id, "version status board { activeSeat legalMoves { notation } }")
    game.play_randomly(20)
    turns = server.services.store.database.move_lane._turns
    busy = turns.run("127.0.0.1", lambda: server.loop.run_in_executor(None, is_over.wait, 100))
    asyncio.run_coroutine_threadsafe(busy, server.loop)
    try:
        assert mover.mutate("rollDice", "events { hash }", **first) == answer  # read from the log
    finally:
        is_over.set()


def test_what_cannot_change_is_computed_once_and_in_another_process(server, players, jobs):
    match_id = finished(players)
    facts = "verification { valid } board(version: 5) { turn }"
    query = f"query($id: ID!) {{ a: match(id: $id) {{ {facts} }} b: match(id: $id) {{ {facts} }} }}"
    with ThreadPoolExecutor(4) as threads:
        answers = list(threads.map(lambda _: players[0].query(query, id=match_id), range(8)))

    assert answers[0]["b"]["verification"] == {"valid": True} and answers == answers[:1] * 8
    assert len(jobs) == 2
    assert server.call(server.services.load.heavy_lane.in_worker(os.getpid)) != os.getpid()


@pytest.mark.parametrize("leaving", ["closes HTTP", "closes the socket", "completes"])
def test_the_work_of_a_client_that_has_gone_is_dropped(
    server, players, jobs, blocked_lane, leaving
):
    match_id = finished(players)
    body = json.dumps({"query": BOARDS, "variables": {"id": match_id}})
    head = (
        f"POST /graphql HTTP/1.1\r\nContent-Type: application/json\r\nContent-Length: {len(body)}"
    )
    with tcp(server) as connection, players[0].socket() as socket:
        if leaving == "closes HTTP":
            connection.sendall(f"{head}\r\nHost: ciub\r\n\r\n{body}".encode())
        else:
            socket.start("1", BOARDS, id=match_id)
        eventually(lambda: waiting_jobs(server) == 5)
        if leaving == "completes":
            socket.raw.send('{"id": "1", "type": "complete"}')
        else:
            (connection if leaving == "closes HTTP" else socket.raw).close()
        eventually(lambda: waiting_jobs(server) == 0)

    blocked_lane()
    assert players[0].match(match_id, "verification { valid }")["verification"]["valid"]
    assert len(jobs) == 1


def test_a_clients_queue_of_heavy_jobs_is_bounded(server, players, blocked_lane, monkeypatch):
    monkeypatch.setattr(heavy_lane, "MOST_WAITING", 3)
    with ThreadPoolExecutor() as thread:
        asking = thread.submit(players[0].post, BOARDS, id=finished(players))
        eventually(lambda: waiting_jobs(server) == 3)
        blocked_lane()
        errors = asking.result()["errors"]
    assert [each["extensions"]["code"] for each in errors] == ["RATE_LIMITED"] * 2


def test_an_overloaded_server_sheds_reads_and_takes_moves(server, players, monkeypatch):
    game = Game(players)
    monkeypatch.setattr(read_queue, "SERVER_ROOM", 0)
    shed = post(server, "{ matches(first: 10) { nodes { verification { valid } } } }")

    assert (shed.status_code, problem(shed)["code"]) == (503, "UNAVAILABLE")
    assert problem(shed)["retryable"] and shed.headers["Retry-After"]
    assert server.metric("ciub_reads_shed_total", queue="server") >= 1
    game.play("roll")
    costly = " ".join(f"{name}: verification {{ valid }}" for name in "abc")
    assert game.mover.mutate("resign", f"match {{ {costly} }}", matchId=game.id)["match"]["a"]


def test_a_subscription_pays_for_each_push_and_never_costs_a_move(sqlite_url, serve, monkeypatch):
    server = serve(sqlite_url, limits=Limits(address_work_seconds_per_minute=600))
    players = [server.register("Ada"), server.register("Bo")]
    game, pool = Game(players), server.services.load.heavy_lane._pool
    finished(players)
    finished(players)
    run = pool.run

    async def as_if_slow(work):
        return (await run(work))[0], 1200

    monkeypatch.setattr(pool, "run", as_if_slow)
    server.services.rates.client("127.0.0.1").charge(300)
    with players[0].socket() as socket:
        socket.start("1", "subscription { results { match { verification { valid } } } }")
        assert socket.receive()["type"] == "next"

        refused = eventually(
            lambda: "errors" in (answer := players[0].post("{ me { id } }")) and answer
        )
        assert problem(refused)["code"] == "RATE_LIMITED" and "work" in problem(refused)["message"]
        game.play("roll")
        with pytest.raises(TimeoutError):
            socket.receive(0.5)


def test_a_list_of_lobbies_is_not_read_for_a_change_that_cannot_concern_it(
    server, players, monkeypatch
):
    query = "subscription($n: Int) { lobbyUpdates(filter: {minTurnSeconds: $n}) { nodes { id } } }"
    lobbies, reads = server.services.views.projector[Lobbies], []
    page = lobbies.page
    monkeypatch.setattr(
        lobbies, "page", lambda wanted, *rest: reads.append(wanted) or page(wanted, *rest)
    )

    def open_one(updates):
        match_id = players[0].must("createMatch", turnSeconds=60)["id"]
        assert all(next(each)["nodes"][0] == {"id": match_id} for each in updates)

    with (
        players[0].subscription(query, n=61) as idle,
        players[0].subscription(query, n=60) as one,
        players[1].subscription(query, n=60) as other,
    ):
        assert [next(each) for each in (idle, one, other)] == [{"nodes": []}] * 3
        open_one([one, other])
        reads.clear()
        open_one([one, other])
    assert [wanted.min_turn_seconds for wanted in reads] in ([60], [60, 60])


def test_followers_of_an_ended_match_share_its_pages_and_replay_nothing(
    sqlite_url, players, serve, monkeypatch
):
    game = Game(players, length="NORMAL").play_randomly(80)
    game.play("resign")
    cold = serve(sqlite_url, work=False)
    cold.call(cold.services.views.projector.up_to_date(Boards))
    reads, rows = [], EventLog.rows

    def noted(log, match_id, after=0, limit=None):
        reads.extend([(after, limit)] if log is cold.services.store.log else [])
        return rows(log, match_id, after, limit)

    monkeypatch.setattr(EventLog, "rows", noted)
    for _ in range(3):
        with cold.anonymous().subscription(EVENTS, id=game.id) as events:
            assert [event["version"] for event in events] == [*range(1, game.version + 1)]
    assert reads == [
        (after, min(100, game.version - after)) for after in range(0, game.version, 100)
    ]


def test_an_address_has_only_so_many_subscriptions(sqlite_url, serve):
    server = serve(sqlite_url, limits=Limits(max_subscriptions_per_address=2))
    ada = server.register("Ada")
    match_id = ada.must("createMatch")["id"]
    with ada.subscription(EVENTS, id=match_id) as one, ada.socket() as socket:
        next(one)
        socket.start("news", "subscription { myNotifications { kind } }")  # its lobby is a third
        assert "2 subscriptions" in str(socket.receive())
        socket.start("again", EVENTS, id=match_id)
        assert socket.receive()["type"] == "next"
