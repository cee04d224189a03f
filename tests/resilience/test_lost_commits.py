"""The database comes back without its last commits, under servers that keep running."""

import json
from contextlib import closing
from functools import partial
from threading import Thread

import pytest

from ciub import Client
from tests.support.api import Game
from tests.support.clients import first_move, seated
from tests.support.damage import back_up
from tests.support.recount import check_recount
from tests.support.servers import run_ciub
from tests.support.services import Postgres
from tests.support.waiting import eventually
from tests.support.wire import EVENTS, problem

STATE = "status version board { activeSeat phase legalMoves { notation } }"
RESUME = (
    "subscription($id: ID!, $after: Int!) { matchEvents(matchId: $id, after: $after) { version } }"
)


@pytest.fixture
def snapshot_of_sqlite(tmp_path):
    """Call it to take a snapshot, and call its result to go back to that."""

    def take():
        back_up(tmp_path / "ciub.db", tmp_path / "snapshot.db")
        return partial(back_up, tmp_path / "snapshot.db", tmp_path / "ciub.db")

    return take


def first_error(socket):
    while (message := socket.receive())["type"] == "next" and "errors" not in message["payload"]:
        pass
    return problem(message if message["type"] == "error" else message["payload"])


def is_ready(server):
    return server.get("/readyz").is_success


def test_play_goes_on_after_an_asynchronous_failover(spawn):
    with closing(Postgres()) as postgres:
        url = postgres.new_database()
        servers = [spawn(url, wait=False), spawn(url)]
        servers[0].wait_until_ready()
        players = [servers[0].register("Ada"), servers[1].register("Bo")]
        game, ending = Game(players).play_randomly(10), Game(players)
        postgres.take_snapshot()
        eventually(lambda: all(map(is_ready, servers)))
        lost_from = game.version
        lost_lobby = players[0].must("createMatch")["id"]
        lost_player = servers[0].register("Cy")
        game.play_randomly(30)
        ending.play("resign")
        check_recount(servers[0])

        with players[1].socket() as socket:
            socket.start("1", EVENTS, id=game.id)
            socket.receive()
            postgres.return_to_snapshot()
            while (error := first_error(socket))["code"] == "UNAVAILABLE":
                socket.start("1", RESUME, id=game.id, after=game.version)
            assert (error["code"], error["retryable"]) == ("LOG_REWOUND", True)
            eventually(lambda: all(each.metric("ciub_log_losses_total") == 1 for each in servers))
            socket.start("2", RESUME, id=game.id, after=game.version)
            assert first_error(socket)["code"] == "LOG_REWOUND"

        assert players[0].match(lost_lobby, "id") is None
        assert lost_player.query("{ me { id } }") == {"me": None}
        assert players[0].query("{ lobbies { nodes { id } } }") == {"lobbies": {"nodes": []}}
        for each in (game, ending):
            each.match = players[0].match(each.id, STATE)
            assert each.match["status"] == "PLAYING"
        assert game.version < lost_from + 2  # but for a fresh clock
        with players[1].subscription(RESUME, id=game.id, after=lost_from) as events:
            game.play_randomly(40).play("resign")
            assert [each["version"] for each in events] == [*range(lost_from + 1, game.version + 1)]
        ending.play("resign", ending.waiter)

        assert len(check_recount(servers[1])) == 2
        audit = run_ciub("audit", "--json", "--database", url)
        assert (audit.returncode, json.loads(audit.stdout)["matches"]["VALID"]) == (0, 2)
        assert all("has lost committed events" in each.output() for each in servers)


def test_a_move_before_the_loss_is_noticed_follows_what_is_stored(
    sqlite_url, serve, snapshot_of_sqlite, monkeypatch
):
    monkeypatch.setattr("ciub.jobs.POLL_SECONDS", 3600)
    server = serve(sqlite_url)
    game = Game([server.register("Ada"), server.register("Bo")])
    stored, go_back = game.version, snapshot_of_sqlite()
    game.play_randomly(12)
    go_back()

    payload = game.mover.mutate("playMove", matchId=game.id, move="resign")

    assert payload["events"][0]["version"] == stored + 1
    assert game.mover.match(game.id, "verification { valid }") == {"verification": {"valid": True}}


def test_a_lost_move_is_not_acknowledged_again_from_memory(
    sqlite_url, serve, snapshot_of_sqlite, monkeypatch
):
    monkeypatch.setattr("ciub.jobs.POLL_SECONDS", 3600)
    server = serve(sqlite_url)
    game = Game([server.register("Ada"), server.register("Bo")])
    go_back, mover = snapshot_of_sqlite(), game.mover
    mover.must("rollDice", matchId=game.id, requestId="once")
    go_back()

    events = mover.mutate("rollDice", matchId=game.id, requestId="once")["events"]

    logged = server.services.store.log.read(game.id, after=game.version)
    assert [each["hash"] for each in events] == [entry.hash for entry in logged] != []


def test_the_python_client_plays_a_lost_turn_again(sqlite_server, snapshot_of_sqlite):
    with seated(sqlite_server.url) as (mover, _, match), Client(sqlite_server.url) as spectator:
        seen = []
        watching = Thread(target=lambda: seen.extend(spectator.events(match)), daemon=True)
        watching.start()
        go_back, turns = snapshot_of_sqlite(), mover.turns(match)
        now = next(turns)
        while mover.is_my_turn(now):
            now = mover.play(now, first_move(now))
        eventually(lambda: len(seen) == now["version"])
        go_back()

        again = next(turns)
        assert again["version"] == match["version"]
        end = mover.play(again, "resign")
        watching.join(60)

    replaced = range(match["version"] + 1, end["version"] + 1)
    assert [each["version"] for each in seen] == [*range(1, now["version"] + 1), *replaced]


def test_the_servers_bot_moves_again(sqlite_server, snapshot_of_sqlite):
    with Client(sqlite_server.url) as ada:
        ada.register("Ada")
        match = ada.add_bot(ada.create_match(length="SHORT"), "EASY")
        go_back = snapshot_of_sqlite()
        ada.play(next(ada.turns(ada.start_match(match))), "resign")
        go_back()
        eventually(lambda: ada.match(match)["status"] == "OPEN")

        for now in ada.turns(ada.start_match(match)):
            if now["board"]["turn"] > 1:
                break
            while ada.is_my_turn(now):
                now = ada.play(now, first_move(now))
        assert now["status"] == "PLAYING"
