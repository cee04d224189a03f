"""A database that a release has used opens whole, once that release has stopped."""

import subprocess
import sys
import time

import pytest

from infra.database.migrations import formats
from tests.support.accounts import appointed, done, refusal
from tests.support.api import Game
from tests.support.damage import run_sql
from tests.support.merkle import checkpoint
from tests.support.play import await_counted
from tests.support.receiver import Hook
from tests.support.release import RELEASES
from tests.support.servers import environment, run_ciub
from tests.support.tournaments import Contest
from tests.support.waiting import eventually

MATCH = "status version fairness { commitment head } players { name } board { turn activeSeat }"
RATINGS = "{ leaderboard { nodes { rating matchesPlayed player { name } } } }"
COMMUNITY = """query($id: ID!) {
    match(id: $id) { messages { nodes { text } } }
    myWebhooks { nodes { id url } }
    tournaments { nodes { id title status playerCount } }
    voids { nodes { at match { id } } }
}"""
PASSWORD = "a long enough password"
KILLED_HALFWAY = """
import os, signal, alembic.op, ciub.cli
drop_table = alembic.op.drop_table
alembic.op.drop_table = lambda name: (drop_table(name), os.kill(os.getpid(), signal.SIGKILL))
ciub.cli.main()
"""


def move(players, server):
    for player in players:
        player.url = server.url


def stop(server):
    server.process.terminate()
    server.process.wait()


@pytest.mark.parametrize("release", RELEASES)
def test_it_is_refused_beside_a_release_and_whole_after_it(
    releases, release, database_url, spawn, serve
):
    old = spawn(database_url, program=releases[release])
    ada, _ = players = [old.register(name, PASSWORD) for name in ("Ada", "Willow")]
    finished = Game(players).play_randomly(10)
    finished.play("resign")
    running = Game(players).play_randomly(10)
    eventually(lambda: ada.query(RATINGS)["leaderboard"]["nodes"])

    refused = run_ciub("migrate", "--database", database_url)
    assert refused.returncode == 1 and refused.stderr.count("\n") == 1
    assert "another process is using it" in refused.stderr
    running.play_randomly(2)

    def everything():
        return [ada.match(game.id, MATCH) for game in (finished, running)], ada.query(RATINGS)

    before = everything()
    old.kill()
    move(players, new := serve(database_url))

    await_counted(ada, finished.id)
    assert everything() == before
    assert ada.query('{ players(search: "will") { nodes { name } } }')["players"]["nodes"]
    assert new.anonymous().mutate("logIn", "token", name="Ada", password=PASSWORD)["token"]
    assert refusal(new.anonymous(), "register", name="WiIIow") == "NAME_TAKEN"
    running.play_randomly(2).play("resign")
    for source in (["--database", database_url], ["--server", new.url]):
        assert (audit := run_ciub("audit", *source)).returncode == 0, audit.stdout


def test_a_killed_migration_is_run_again_and_keeps_all_of_1_1(
    releases, database_url, spawn, serve, receiver
):
    old = spawn(database_url, program=releases["1.1"], CIUB_WEBHOOK_ALLOWED_NETWORKS="127.0.0.1")
    ada, bo = players = [old.register(name) for name in ("Ada", "Bo")]
    game = Game(players).play_randomly(10)
    done(bo, "sendMessage", matchId=game.id, text="Good luck")
    game.play("resign")
    Hook(ada, receiver.url)
    cup = Contest(ada, players, title="Spring cup").start()
    cup.round(1)
    voided = run_ciub("void", game.id, "--database", database_url)
    assert "another process is using it" in voided.stderr
    void = [*releases["1.1"], "void", game.id, "--database", database_url]
    subprocess.run(void, check=True, env=environment())
    before, tree = ada.query(COMMUNITY, id=game.id), checkpoint(old)
    keys = old.get("/.well-known/jwks.json").json()
    stop(old)

    command = [sys.executable, "-c", KILLED_HALFWAY, "migrate", "--database", database_url]
    assert subprocess.run(command, env=environment()).returncode == -9
    assert run_sql(database_url, "SELECT * FROM alembic_additions") == [("0008",)]
    move(players, new := serve(database_url))

    assert run_sql(database_url, "SELECT * FROM alembic_version") == [(formats()[-1],)]
    assert ada.query(COMMUNITY, id=game.id) == before
    assert [checkpoint(new)[key] for key in ("root", "logId")] == [tree["root"], tree["logId"]]
    assert new.get("/.well-known/jwks.json").json() == keys
    cup.play_round(1)
    cup.once("FINISHED")
    done(appointed(new), "restoreMatch", matchId=game.id, reason="")


@pytest.mark.parametrize("release", RELEASES)
def test_nobody_forfeits_for_the_stop(releases, release, sqlite_url, spawn, serve):
    old = spawn(sqlite_url, program=releases[release])
    players = [old.register(name) for name in ("Ada", "Bo")]
    game = Game(players, turnSeconds=10)
    stop(old)
    time.sleep(10)

    move(players, serve(sqlite_url))
    time.sleep(1.5)  # the clocks are looked at several times

    assert players[0].match(game.id, "status") == {"status": "PLAYING"}


def test_a_loopback_apps_tokens_lose_their_ports(releases, database_url, spawn, serve):
    old = spawn(database_url, program=releases["1.1"])
    ada = old.register("Ada")
    apps = ["http://127.0.0.1:50123", "http://[::1]:8", "https://app.example:8443"]
    for app in apps:
        done(ada, "createToken", name=app, scope="PLAY")
    stop(old)
    run_sql(database_url, "UPDATE tokens SET app = name WHERE name LIKE 'http%'")

    move([ada], serve(database_url))
    listed = ada.query("{ account { tokens { nodes { name } } } }")["account"]["tokens"]["nodes"]
    names = {each["name"] for each in listed}
    assert names > {"http://127.0.0.1", "http://[::1]", "https://app.example:8443"}
