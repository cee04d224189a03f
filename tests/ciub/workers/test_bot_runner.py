from collections import defaultdict

import psutil

from ciub.workers.bot_runner import BotRunner
from tests.support.api import Game
from tests.support.play import against_bots, await_status
from tests.support.waiting import eventually, is_alive


def left_to_the_bots(host, *levels):
    match_id = against_bots(host, *levels)
    host.must("playMove", matchId=match_id, move="resign")
    return match_id


def version(caller, match_id):
    return caller.match(match_id, "version")["version"]


def worker_processes_of(server):
    children = psutil.Process(server.process.pid).children()
    return [child for child in children if "--multiprocessing-fork" in child.cmdline()]


def test_a_bot_answers_a_person_at_a_replica_that_does_no_work(postgres_url, serve):
    front, _ = serve(postgres_url, work=False), serve(postgres_url)
    ada = front.register("Ada")
    match_id = against_bots(ada, "EASY")
    board = "board { turn activeSeat legalMoves { notation } }"
    while (now := ada.match(match_id, board)["board"])["turn"] < 3:
        if now["activeSeat"] == 0:
            ada.must("playMove", matchId=match_id, move=now["legalMoves"][-1]["notation"])
        else:
            eventually(lambda: ada.match(match_id, board)["board"]["activeSeat"] == 0)
    assert ada.match(match_id, "status") == {"status": "PLAYING"}


def test_one_worker_thinks_for_a_match_and_the_other_takes_over(sqlite_url, serve, monkeypatch):
    thinkers, move = defaultdict(set), BotRunner._move

    def noting(runner, match, client):
        thinkers[match.id].add(runner._services.cluster.roster.me)
        return move(runner, match, client)

    monkeypatch.setattr(BotRunner, "_move", noting)
    servers = [serve(sqlite_url), serve(sqlite_url)]
    eventually(lambda: all(len(each.services.cluster.roster.workers) == 2 for each in servers))
    match_id = left_to_the_bots(ada := servers[0].register("Ada"), "MEDIUM", "STRONG")
    eventually(lambda: version(ada, match_id) > 30)
    staying, leaving = sorted(
        servers, key=lambda each: each.services.cluster.roster.is_mine(match_id)
    )
    assert thinkers[match_id] == {leaving.services.cluster.roster.me}

    leaving.close()

    await_status(ada.at(staying), match_id, "FINISHED")
    match = ada.at(staying).match(
        match_id, "rated finishReason players { isBot } verification { valid }"
    )
    assert match == {
        "rated": False,
        "finishReason": "LAST_ROUND_PLAYED",
        "players": [{"isBot": False}, {"isBot": True}, {"isBot": True}],
        "verification": {"valid": True},
    }


def test_worker_processes_start_late_die_with_the_server_and_bots_carry_on(sqlite_url, spawn):
    server = spawn(sqlite_url)
    ada = server.register("Ada")
    assert psutil.Process(server.process.pid).children() == []
    match_id = left_to_the_bots(ada, "EASY", "EASY")
    eventually(lambda: version(ada, match_id) > 20)
    children = psutil.Process(server.process.pid).children(recursive=True)
    assert worker_processes_of(server)
    server.kill()
    eventually(lambda: not any(map(is_alive, children)))

    server.start()
    [worker, *_] = eventually(lambda: worker_processes_of(server))
    worker.suspend()
    try:
        Game([ada, server.register("Bob")]).play_randomly(5)
        stuck_at = version(ada, match_id)
    finally:
        worker.kill()
    eventually(lambda: version(ada, match_id) > stuck_at + 10)
