import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest
from sqlalchemy import update

from infra.database.tables import projection_cursors
from infra.event_log import Conflict, EventRow
from tests.support.api import Game
from tests.support.recount import check_recount
from tests.support.results import fill, resigned
from tests.support.servers import CIUB, environment, run_ciub
from tests.support.waiting import eventually

TOTALS = "{ statistics { matches } leaderboard(first: 100) { nodes { wins } } }"


def totals(api):
    """Two counts of the results, from two projections."""
    found = api.query(TOTALS)
    return found["statistics"]["matches"], sum(e["wins"] for e in found["leaderboard"]["nodes"])


def ratings_progress(api):
    found = api.query("{ projections { name version position logPosition rebuildPosition } }")
    return next(each for each in found["projections"] if each["name"] == "ratings")


def rows(match):
    return [EventRow.of(match.id, entry) for entry in match.entries]


def test_results_are_counted_without_a_wake_up_or_a_further_write(server, api, players):
    fill(server.services.store, [resigned(players[:2])])
    eventually(lambda: totals(api) == (1, 1))
    progress = ratings_progress(api)
    assert progress["position"] == progress["logPosition"] == server.services.store.log.head()


@pytest.mark.parametrize("database_url", ["postgres"], indirect=True)
def test_one_commit_is_slow_and_another_rolls_back(server, api, players, postgres):
    database, log = server.services.store
    slow, failing, quick = (resigned(players[n : n + 2]) for n in range(3))
    with database.writing() as connection:
        connection.exec_driver_sql(f"""
            CREATE FUNCTION dawdle() RETURNS trigger LANGUAGE plpgsql
                AS 'BEGIN PERFORM pg_sleep(1.2); RETURN NULL; END';
            CREATE CONSTRAINT TRIGGER dawdle AFTER INSERT ON events INITIALLY DEFERRED FOR EACH ROW
                WHEN (NEW.originator_id = '{slow.id}' AND NEW.originator_version = 1)
                EXECUTE FUNCTION dawdle()
        """)
    with pytest.raises(Conflict):
        log.append([*rows(failing), rows(failing)[0]])  # leaves a gap in the positions
    with ThreadPoolExecutor() as thread:
        commit = thread.submit(log.append, rows(slow))
        sleepers = "SELECT 1 FROM pg_stat_activity WHERE wait_event = 'PgSleep'"
        eventually(lambda: commit.done() or postgres.sql(sleepers))
        log.append(rows(quick))
        commit.result()

    eventually(lambda: totals(api) == (2, 2))
    assert [match.id for match in check_recount(server)] == [slow.id, quick.id]


@pytest.mark.system
def test_a_rebuild_is_killed_during_play_and_run_again(server, api, players, add):
    add(*(resigned(players[n % 3 : n % 3 + 2]) for n in range(24)))
    pair = [server.register("Ada"), server.register("Bea")]
    games = [Game(pair), Game(pair)]
    command = [*CIUB, "rebuild", "ratings", "statistics", "--database", server.database_url]
    # The process stops itself after one batch, so that it is certainly killed halfway.
    stopping = (
        "import os, signal; from projections.rebuild import Rebuild; from ciub.cli import main;"
        "step = Rebuild.step;"
        "Rebuild.step = lambda self: step(self) and os.kill(os.getpid(), signal.SIGKILL); main()"
    )
    killed = subprocess.run([CIUB[0], "-c", stopping, *command[len(CIUB) :]], env=environment())
    assert killed.returncode == -9
    assert 0 < ratings_progress(api)["rebuildPosition"] < ratings_progress(api)["position"]
    assert totals(api) == (24, 24)
    games[0].play("resign")
    eventually(lambda: totals(api) == (25, 25))

    with subprocess.Popen(command, env=environment(), stderr=subprocess.PIPE, text=True) as rebuild:
        games[1].play("resign")
        while rebuild.poll() is None:
            assert set(totals(api)) <= {25, 26}
        assert rebuild.returncode == 0
        assert rebuild.stderr.read() == ""
    assert ratings_progress(api)["rebuildPosition"] is None
    assert len(check_recount(server)) == 26


def test_a_running_server_rebuilds_what_an_older_version_made(server, api, players, add):
    add(resigned(players[:3]))
    with server.services.store.database.writing() as connection:
        connection.execute(update(projection_cursors).values(version=0))
        connection.exec_driver_sql("UPDATE scores SET wins = 7")
    fill(server.services.store, [resigned(players[:2])])
    eventually(lambda: totals(api) == (2, 2))
    assert ratings_progress(api)["version"] > 0
    check_recount(server)


def test_an_erased_name_stays_gone_through_a_rebuild(server, api):
    gone, stays = server.register("Zyxwvut"), server.register("Bea")
    game = Game([gone, stays])
    game.play("resign", stays)
    assert gone.mutate("deleteAccount", "refusal { message }")["refusal"] is None

    assert run_ciub("rebuild", "--database", server.database_url).returncode == 0

    found = api.query("""{
        playerByName(name: "Zyxwvut") { id }
        leaderboard { nodes { player { name isDeleted } } }
        matches { nodes { players { name } verification { outcome } } }
    }""")
    assert "zyxwvut" not in str(found).lower()
    assert found["playerByName"] is None
    assert [e["player"]["name"] for e in found["leaderboard"]["nodes"]] == ["Bea"]
    assert found["matches"]["nodes"][0]["verification"] == {"outcome": "VALID"}
    check_recount(server)


def test_a_subscriber_hears_that_storage_has_failed(server, api, players):
    with api.socket() as socket:
        socket.start("1", "subscription { leaderboardUpdates { rank } }")
        assert socket.receive()["payload"]["data"] == {"leaderboardUpdates": []}
        with server.services.store.database.writing() as connection:
            connection.exec_driver_sql("DROP TABLE scores")
        fill(server.services.store, [resigned(players[:2], rated=False)])
        message = str(socket.receive())
    assert "'retryable': True" in message
    assert "scores" not in message


def test_a_live_board_on_another_replica_catches_up_while_redis_is_frozen(
    postgres_url, redis_server, serve
):
    here, there = (serve(postgres_url, redis_url=redis_server.url) for _ in range(2))
    game = Game([here.register("Ada"), here.register("Bea")])
    with there.anonymous().subscription("subscription { leaderboardUpdates { wins } }") as tops:
        assert next(tops) == []
        redis_server.freeze()
        try:
            game.play("resign")
            assert next(tops) == [{"wins": 1}, {"wins": 0}]
        finally:
            redis_server.thaw()
