import asyncio
import signal
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import UTC, datetime, timedelta

import pytest

from ciub.settings import Settings
from ciub.wiring import running
from ciub.workers.clock_keeper import ClockKeeper
from domain.match import options, uptime
from infra.store import open_store
from tests.support.api import Game
from tests.support.play import await_status, event_types
from tests.support.waiting import eventually


@pytest.fixture(autouse=True)
def short_clocks_allowed(monkeypatch):
    monkeypatch.setattr(options, "MIN_TURN_SECONDS", 1)


def start(server, turn_seconds, players=2):
    players = [server.register(f"Player{turn_seconds}-{seat}") for seat in range(players)]
    return Game(players, turnSeconds=turn_seconds)


def deadline(server, game):
    board = server.anonymous().match(game.id, "board { deadline }")["board"]
    return datetime.fromisoformat(board["deadline"])


def wait_until(time):
    eventually(lambda: datetime.now(UTC) > time)


def entries_since_the_start(server, game):
    return server.services.store.log.read(game.id, after=game.version)


def assert_got_a_fresh_clock(server, game, seconds, back_at):
    restart = eventually(lambda: entries_since_the_start(server, game))[0]
    assert restart.type.startswith("clock-restarted")
    assert restart.event.seat == game.match["board"]["activeSeat"]
    assert restart.event.deadline >= back_at + timedelta(seconds=seconds)


def test_one_of_two_replicas_keeps_a_matchs_clock(database_url, serve, monkeypatch):
    keepers, look_at = set(), ClockKeeper._look_at
    monkeypatch.setattr(ClockKeeper, "_look_at", lambda *it: keepers.add(it[0]) or look_at(*it))
    server, other = serve(database_url), serve(database_url)
    eventually(
        lambda: (
            len(server.services.cluster.roster.workers & other.services.cluster.roster.workers) == 2
        )
    )
    game = start(server, 1, players=3)
    await_status(game.mover, game.id, "FINISHED")
    assert len(keepers) == 1
    due, timeouts = None, 0
    for entry in server.services.store.log.read(game.id):
        due = getattr(entry.event, "deadline", due)
        if entry.type.startswith("player-timed-out"):
            assert entry.at >= due
            timeouts += 1
    assert timeouts == 2


def test_a_turn_that_ends_in_time_is_not_punished(sqlite_server):
    game = start(sqlite_server, 5)
    punctual = game.mover
    wait_until(deadline(sqlite_server, game) - timedelta(seconds=3.5))
    while game.mover is punctual:
        game.play_randomly(1)
    due = deadline(sqlite_server, game)
    await_status(punctual, game.id, "FINISHED")
    match = punctual.match(game.id, "endedAt standings { rank player { id } }")
    assert {"rank": 1, "player": {"id": punctual.id}} in match["standings"]
    assert datetime.fromisoformat(match["endedAt"]) >= due


def test_nobody_forfeits_for_downtime(database_url, serve):
    before = serve(database_url)
    roomy, days, hurried = start(before, 15), start(before, 86_400), start(before, 3)
    due = deadline(before, hurried)
    before.close()
    wait_until(due)
    back_at = datetime.now(UTC)
    server, _ = serve(database_url), serve(database_url)

    assert_got_a_fresh_clock(server, hurried, 3, back_at)
    assert_got_a_fresh_clock(server, roomy, 15, back_at)
    await_status(server.anonymous(), hurried.id, "FINISHED")
    assert event_types(server.anonymous(), roomy.id).count("ClockRestarted") == 1
    assert entries_since_the_start(server, days) == []


def test_a_quick_restart_across_a_deadline(sqlite_url, serve, monkeypatch):
    monkeypatch.setattr(uptime, "BEARABLE_SHARE", 1)
    before = serve(sqlite_url)
    game = start(before, 3)
    due = deadline(before, game)
    before.close()
    wait_until(due)
    assert_got_a_fresh_clock(serve(sqlite_url), game, 3, due)


def test_a_replica_that_has_left_is_no_downtime_while_another_is_up(sqlite_url, serve):
    staying, leaving = serve(sqlite_url), serve(sqlite_url)
    leaving.close()
    game = start(staying, 2)
    await_status(staying.anonymous(), game.id, "FINISHED")
    assert "ClockRestarted" not in event_types(staying.anonymous(), game.id)


def test_a_clock_runs_out_after_its_keeper_has_gone(sqlite_url, serve):
    front, *workers = serve(sqlite_url, work=False), serve(sqlite_url), serve(sqlite_url)
    eventually(lambda: all(len(each.services.cluster.roster.workers) == 2 for each in workers))
    game = start(front, 2)

    next(each for each in workers if each.services.cluster.roster.is_mine(game.id)).close()

    await_status(game.mover, game.id, "FINISHED")


def test_a_worker_alone_times_nobody_out(sqlite_url, serve):
    before = serve(sqlite_url, work=False)
    game = start(before, 3)
    due = deadline(before, game)
    before.close()

    async def work_until_well_past_the_deadline():
        with open_store(sqlite_url) as store:
            async with running(Settings(sqlite_url), store, serves=False):
                await asyncio.to_thread(wait_until, due + timedelta(seconds=2))
            return store.log.read(game.id, after=game.version)

    assert asyncio.run(work_until_well_past_the_deadline()) == []


def test_a_database_that_was_down_is_downtime(postgres, postgres_url, serve):
    server = serve(postgres_url)
    game = start(server, 2)
    due = deadline(server, game)
    postgres.stop()
    try:
        wait_until(due)
    finally:
        postgres.start()
    eventually(lambda: entries_since_the_start(server, game), ignoring=Exception)
    assert_got_a_fresh_clock(server, game, 2, due)


def test_a_database_that_was_locked_is_downtime(sqlite_server, tmp_path):
    game = start(sqlite_server, 3)
    due = deadline(sqlite_server, game)
    with closing(sqlite3.connect(tmp_path / "ciub.db", timeout=30)) as other_process:
        other_process.execute("BEGIN IMMEDIATE")
        wait_until(due + timedelta(seconds=1))
    assert_got_a_fresh_clock(sqlite_server, game, 3, due)


def test_a_lobby_expires_once_it_has_been_idle(sqlite_url, serve):
    server = serve(sqlite_url, lobby_idle_seconds=3)
    playing = start(server, 600)
    ada = playing.mover
    match_id = ada.must("createMatch")["id"]
    wait_until(datetime.now(UTC) + timedelta(seconds=1.5))
    ada.must("addBot", matchId=match_id, level="EASY")
    await_status(ada, match_id, "CANCELLED")
    assert ada.match(match_id, "cancelReason") == {"cancelReason": "EXPIRED"}
    *_, joined, expired = server.services.store.log.read(match_id)
    assert expired.at - joined.at >= timedelta(seconds=3)
    assert entries_since_the_start(server, playing) == []


def test_a_move_that_reached_any_replica_in_time_beats_the_timeout(
    database_url, serve, monkeypatch
):
    keeper, slow = serve(database_url), serve(database_url, work=False)
    game = start(keeper, 3)
    due, accounts = deadline(keeper, game), slow.services.accounts
    authenticate = accounts.authenticate

    async def dawdling(token):
        await asyncio.to_thread(wait_until, due + timedelta(seconds=3))
        return await authenticate(token)

    monkeypatch.setattr(accounts, "authenticate", dawdling)
    assert game.mover.at(slow).must("rollDice", matchId=game.id)["status"] == "PLAYING"


def test_a_frozen_replica_costs_no_time_though_another_is_up(sqlite_url, serve, spawn):
    keeper, frozen = serve(sqlite_url), spawn(sqlite_url, "--no-work")
    game = start(keeper, 2)
    due = deadline(keeper, game)
    with keeper.services.store.database.writing():  # so that it is not frozen with the lock
        frozen.process.send_signal(signal.SIGSTOP)
    wait_until(due + timedelta(seconds=3))
    frozen.process.send_signal(signal.SIGCONT)
    assert_got_a_fresh_clock(keeper, game, 2, due)


def test_a_stall_of_the_log_alone_is_downtime(postgres_url, serve):
    server = serve(postgres_url)
    game = start(server, 3)
    due = deadline(server, game)
    with ThreadPoolExecutor() as thread, server.services.store.database.writing() as connection:
        connection.exec_driver_sql("SET LOCAL application_name = 'another program'")
        connection.exec_driver_sql("LOCK TABLE events IN SHARE MODE")  # heartbeats get through
        thread.submit(game.mover.must, "rollDice", matchId=game.id)
        wait_until(due + timedelta(seconds=1.5))
        connection.exec_driver_sql("ROLLBACK")
    eventually(lambda: "ClockRestarted" in event_types(game.mover, game.id))


def test_draining_is_downtime_though_another_replica_is_up(sqlite_url, serve, monkeypatch):
    staying, leaving = serve(sqlite_url), serve(sqlite_url)
    game = start(leaving, 2)
    due, sockets = deadline(leaving, game), leaving.server.app.state.gateway.sockets
    drain = sockets.drain

    async def slow_drain():
        await drain()
        await asyncio.to_thread(wait_until, due + timedelta(seconds=2))

    monkeypatch.setattr(sockets, "drain", slow_drain)
    leaving.close()
    assert_got_a_fresh_clock(staying, game, 2, due)


def test_a_lobby_with_long_turns_waits_for_one_turn(sqlite_url, serve):
    ada = serve(sqlite_url, lobby_idle_seconds=1).register("Ada")
    slow, quick = (ada.must("createMatch", turnSeconds=n)["id"] for n in (86_400, 3600))
    await_status(ada, quick, "CANCELLED")
    created, closes = map(datetime.fromisoformat, ada.match(slow, "createdAt closesAt").values())
    assert closes - created == timedelta(days=1)
    assert ada.match(quick, "closesAt") == {"closesAt": None}
