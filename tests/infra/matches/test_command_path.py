"""Two servers on one database stand for replicas whose caches fall behind."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from threading import Event

import pytest

from domain.match.commands import Play
from infra.event_log import Conflict
from tests.support.api import Game
from tests.support.waiting import eventually


@pytest.fixture
def no_wakeups(monkeypatch):
    monkeypatch.setattr("ciub.jobs.POLL_SECONDS", 3600)


def started(server):
    return Game([server.register("Ada"), server.register("Bo")])


def test_a_stale_cache_neither_refuses_nor_shows_old_state(database_url, serve, no_wakeups):
    servers = [serve(database_url), serve(database_url)]
    game = started(servers[0])
    for count in range(30):
        here, there = servers[count % 2], servers[1 - count % 2]
        version = {"expectedVersion": game.version} if count % 3 else {}
        game.play(game.random_move(), game.mover.at(here), **version)
        if count % 4 == 0:
            assert there.anonymous().match(game.id, "version") == {"version": game.version}
    assert len(servers[0].services.store.log.read(game.id)) == game.version


def test_an_append_that_conflicts_with_its_own_retry_counts_once(server, monkeypatch):
    game = started(server)
    log = server.services.store.log
    append = log.append

    def acknowledgement_lost(rows, after):
        append(rows, after)
        raise Conflict

    monkeypatch.setattr(log, "append", acknowledgement_lost)
    payload = game.mover.mutate("rollDice", matchId=game.id)

    assert payload["refusal"] is None
    assert [event["hash"] for event in payload["events"]] == [
        entry.hash for entry in log.read(game.id, after=game.version)
    ]


def test_a_request_counts_once_though_one_replica_awaits_the_seed(database_url, serve, monkeypatch):
    here, there = serve(database_url), serve(database_url)
    game = started(here)
    input = {"matchId": game.id, "move": "resign", "requestId": "once"}
    commands, is_waiting, may_go_on = there.services.play.commands, Event(), Event()
    seed = commands._seed

    async def slow_seed(*arguments):
        is_waiting.set()
        await asyncio.to_thread(may_go_on.wait, 60)
        return await seed(*arguments)

    monkeypatch.setattr(commands, "_seed", slow_seed)
    with ThreadPoolExecutor() as thread:
        late = thread.submit(game.mover.at(there).mutate, "playMove", **input)
        assert is_waiting.wait(60)
        first = game.mover.mutate("playMove", **input)
        assert there.anonymous().match(game.id, "status") == {"status": "FINISHED"}
        may_go_on.set()
        assert late.result() == first
    assert first["refusal"] is None


def test_a_move_is_never_dated_before_the_last_event(sqlite_server, monkeypatch):
    game = started(sqlite_server)
    database, log = sqlite_server.services.store
    earlier = database.clock.now() - timedelta(seconds=5)
    monkeypatch.setattr(database.clock, "now", lambda: earlier)
    game.play("roll")
    times = [entry.at for entry in log.read(game.id)]
    assert times == sorted(times)


def test_a_move_whose_caller_vanishes_still_reaches_subscribers(sqlite_server, no_wakeups):
    game = started(sqlite_server)
    game.play("roll")
    services = sqlite_server.services

    async def move_and_vanish():
        move = asyncio.create_task(
            services.play.commands.execute(game.id, Play("resign"), game.mover.id)
        )
        stream = services.play.matches[game.id]
        await asyncio.sleep(0)
        move.cancel()
        return stream

    stream = sqlite_server.call(move_and_vanish())
    assert eventually(lambda: stream.match.has_ended)


def test_request_ids_are_told_apart_even_if_their_marks_collide(sqlite_server, monkeypatch):
    monkeypatch.setattr("infra.matches.request_index._mark", lambda actor, request_id: b"same")
    game = started(sqlite_server)
    sent = []
    for count in range(25):
        move = {"matchId": game.id, "move": game.random_move(), "requestId": f"move {count}"}
        payload = game.mover.mutate("playMove", **move)
        sent.append((game.mover, move, payload["events"]))
        game.match = payload["match"]

    assert all(events for _, _, events in sent)
    assert all(mover.mutate("playMove", **move)["events"] == events for mover, move, events in sent)
