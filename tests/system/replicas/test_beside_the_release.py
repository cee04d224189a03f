"""This checkout and the last release, on one database, as in a rolling upgrade."""

import subprocess
from functools import partial

import pytest
from graphql import build_schema, find_breaking_changes

from ciub import Client
from tests.support.accounts import appointed, done, refusal
from tests.support.api import Game
from tests.support.damage import run_sql
from tests.support.merkle import checkpoint
from tests.support.play import await_counted, event_types, finished
from tests.support.receiver import Hook, loopback_allowed
from tests.support.recount import check_recount
from tests.support.release import check_out_release
from tests.support.servers import run_ciub
from tests.support.waiting import eventually
from tests.support.wire import EVENTS, problem

FIGURES = """{
    leaderboard { nodes { rank rating player { name statistics { matchesPlayed turns } } } }
    results { nodes { cursor match { version standings { rank points } board { turn } } } }
    lobbies { nodes { id } }
    myActiveMatches { nodes { id } }
}"""


@pytest.fixture(scope="module")
def released(tmp_path_factory):
    return check_out_release(tmp_path_factory.mktemp("released"))


def test_both_serve_one_match_and_the_release_verifies_it(released, database_url, spawn):
    old = spawn(database_url, program=released)
    ada = old.register("Ada")
    new = spawn(database_url)
    game = Game([new.register("Bo"), ada])
    ada.must("createMatch")

    with ada.subscription(EVENTS, id=game.id) as events:
        game.play_randomly(60).play("resign")
        assert [event["version"] for event in events] == [*range(1, game.version + 1)]

    await_counted(ada, game.id)
    figures = ada.query(FIGURES)
    assert len(figures["leaderboard"]["nodes"]) == 2
    assert ada.at(new).query(FIGURES) == figures
    record = new.get(f"/matches/{game.id}/record.json").content
    verdict = subprocess.run([*released, "verify", "-"], input=record, capture_output=True)
    assert verdict.returncode == 0, verdict
    assert checkpoint(new)["size"] == 1
    schemas = (build_schema(server.get("/schema.graphql").text) for server in (old, new))
    assert find_breaking_changes(*schemas) == []


def test_redis_alone_carries_moves_both_ways(
    released, sqlite_url, redis_server, spawn, serve, monkeypatch
):
    monkeypatch.setattr("infra.cluster.publisher.POLL_SECONDS", 3600)
    without_poll = "import infra.wakeups as it, ciub.cli; it.POLL_SECONDS = 3600; ciub.cli.main()"
    old = spawn(
        sqlite_url, "--redis", redis_server.url, program=[*released[:-2], "-c", without_poll]
    )
    new = serve(sqlite_url, redis_url=redis_server.url)
    eventually(lambda: len(redis_server.client.client_list("pubsub")) == 2)
    ada, bo = old.register("Ada"), new.register("Bo")

    for mover, watcher in ((ada, bo), (bo, ada)):
        game = Game([ada, bo])
        with watcher.subscription(EVENTS, id=game.id) as events:
            assert next(events)["version"] == 1
            game.play("resign", mover)
            assert [event["version"] for event in events] == [*range(2, game.version + 1)]


def test_moderation_beside_the_release_writes_only_what_that_can_read(
    released, database_url, spawn, serve
):
    old = spawn(database_url, program=released)
    eve, leaver, ada, bob = map(old.register, ("Eve", "Willow", "Ada", "Bob"))
    farmed, _, last = finished([ada, bob]), finished([leaver, bob]), finished([eve, ada])
    await_counted(ada, last)
    new = serve(database_url)
    moderator, running = appointed(new), Game([eve, bob])
    assert refusal(new.anonymous(), "register", name="WiIIow") == "NAME_TAKEN"
    done(leaver.at(new), "sendMessage", matchId=leaver.must("createMatch")["id"], text="Goodbye")

    done(moderator, "banPlayer", playerId=eve.id, reason="")
    done(moderator, "voidMatch", matchId=farmed, reason="")
    done(leaver, "deleteAccount")

    assert "PlayerResigned" in event_types(bob, running.id)
    assert moderator.query("{ noShowRule { after } }") == {"noShowRule": None}
    expected = [{"rank": 1, "matchesPlayed": 2}, {"rank": 2, "matchesPlayed": 1}]
    for player in (bob, bob.at(new)):
        eventually(partial(shows, player, expected))
    eventually(lambda: run_sql(database_url, "SELECT * FROM messages") == [])
    with Client(old.url) as client:
        client.register("Newcomer")

    old.kill()
    eventually(lambda: moderator.query("{ noShowRule { after } }")["noShowRule"])
    check_recount(new)


def test_apps_and_auditors_are_served_beside_the_release(
    released, postgres_url, spawn, serve, receiver
):
    old = spawn(postgres_url, program=released)
    ada, bo = map(old.register, ("Ada", "Bo"))
    finished([ada, bo])
    new = serve(postgres_url, limits=loopback_allowed())
    Hook(ada.at(new), f"{receiver.url}/ada", ["MATCH_ENDED"])

    finished([bo, ada])

    assert receiver.at("/ada", 1)
    make = 'mutation { createToken(input: {name: "app", scope: PLAY}) { token } }'
    assert problem(ada.at(new).post(make))["code"] == "UNAVAILABLE"
    old.kill()
    eventually(lambda: "errors" not in ada.at(new).post(make))
    audit = run_ciub("audit", "--server", new.url)
    assert (audit.returncode, "Tree: 2 results" in audit.stdout) == (0, True)


def test_tables_are_arranged_only_once_the_release_has_gone(released, sqlite_url, spawn, serve):
    old = spawn(sqlite_url, program=released)
    ada, bo = map(old.register, ("Ada", "Bo"))
    finished([ada, bo])
    new = serve(sqlite_url)
    organizer, players = ada.at(new), f'playerIds: ["{ada.id}", "{bo.id}"]'
    arrange = f"mutation {{ arrangeMatch(input: {{{players}}}) {{ match {{ id }} }} }}"
    for mutation in (arrange, "mutation { createTournament(input: {}) { tournament { id } } }"):
        assert problem(organizer.post(mutation))["code"] == "UNAVAILABLE"
    rebuilt = subprocess.run(
        [*released, "rebuild", "agenda", "--database", sqlite_url], capture_output=True
    )
    assert rebuilt.returncode == 0, rebuilt

    old.process.terminate()
    id = eventually(lambda: organizer.post(arrange)["data"])["arrangeMatch"]["match"]["id"]
    invitations = bo.at(new).query("{ myInvitations { nodes { id } } }")["myInvitations"]
    assert invitations["nodes"] == [{"id": id}]
    record = new.get(f"/matches/{id}/record.json").content
    verdict = subprocess.run([*released, "verify", "-"], input=record, capture_output=True)
    assert b"INVALID" in verdict.stdout and b"'arrange'" in verdict.stdout  # as the changelog warns


def shows(player, entries):
    answer = player.post("{ leaderboard { nodes { rank matchesPlayed } } }")
    return answer["data"] == {"leaderboard": {"nodes": entries}}
