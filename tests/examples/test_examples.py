import re
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import httpx
import pytest

from ciub import Client
from domain.game.events import CardClaimed
from tests.support.api import Game
from tests.support.receiver import Hook, loopback_allowed
from tests.support.results import fill, simulated
from tests.support.servers import ROOT, environment
from tests.support.services import free_port
from tests.support.waiting import eventually

pytestmark = pytest.mark.system

MATCH_ID = r"[0-9a-f-]{36}"


def run(example, *arguments, **settings):
    command = [sys.executable, ROOT / "examples" / example, *arguments]
    result = subprocess.run(command, capture_output=True, text=True, env=environment(**settings))
    assert (result.returncode, result.stderr) == (0, "")
    return result.stdout


def test_the_bot_plays_to_the_end_and_can_be_run_again(sqlite_server):
    for output in (run("bot.py", sqlite_server.url), run("bot.py", CIUB_URL=sqlite_server.url)):
        (match_id,) = re.findall(MATCH_ID, output)
        match = sqlite_server.anonymous().match(
            match_id, "status standings { points player { name } }"
        )
        assert match["status"] == "FINISHED"
        for standing in match["standings"]:
            assert f"{standing['player']['name']}: {standing['points']} points" in output


def test_many_matches_are_played_at_once(sqlite_server):
    output = run("many_matches.py", sqlite_server.url, "--matches", "3")
    anyone = sqlite_server.anonymous()
    selection = "status endedAt events(types: [TURN_STARTED], first: 4) { at }"
    matches = [anyone.match(id, selection) for id in re.findall(MATCH_ID, output)]
    assert [match["status"] for match in matches] == ["FINISHED"] * 3
    all_under_way = max(match["events"][-1]["at"] for match in matches)
    assert all_under_way < min(match["endedAt"] for match in matches)


def test_a_turn_alert_is_forwarded_to_the_chat(serve, sqlite_url, receiver):
    server, port = serve(sqlite_url, limits=loopback_allowed()), free_port()
    url = f"http://127.0.0.1:{port}"
    players = [server.register("Ada"), server.register("Bo")]
    hook = Hook(players[0], url)
    command = [sys.executable, ROOT / "examples" / "turn_alerts.py", str(port)]
    settings = environment(WEBHOOK_SECRET=hook.secret, CHAT_URL=f"{receiver.url}/chat")
    with subprocess.Popen(command, env=settings) as example:
        try:
            forged = eventually(
                lambda: httpx.post(url, json={"type": "YOUR_TURN"}), ignoring=httpx.TransportError
            )
            assert forged.status_code == 401
            game = Game(players)
            while game.mover is not players[0]:
                game.play_randomly(1)
            [alert] = receiver.at("/chat", 1)
        finally:
            example.kill()
    assert alert.news["content"] == f"Your turn in ciúb: {game.id}"


def test_two_bots_play_a_private_tournament_from_its_link(sqlite_server):
    with Client(sqlite_server.url) as organizer, ThreadPoolExecutor() as threads:
        organizer.register("Organiser")
        cup = organizer.create_tournament(rounds=2, length="SHORT", private=True)
        link = f"{sqlite_server.url}/#/tournaments/{cup['id']}?invitation={cup['invitationCode']}"
        bots = [threads.submit(run, "bot.py", sqlite_server.url, link) for _ in range(2)]
        eventually(lambda: organizer.tournament(cup)["playerCount"] == 2)
        organizer.start_tournament(cup)
        assert [bot.result().count("The match is FINISHED") for bot in bots] == [2, 2]
        ended = organizer.tournament(link)
    assert ended["status"] == "FINISHED"
    assert sum(each["score"] for each in ended["standings"]["nodes"]) == 2


def test_the_read_model_misses_and_repeats_nothing_however_often_it_is_killed(
    sqlite_url, serve, tmp_path
):
    server, file = serve(sqlite_url), tmp_path / "claims.db"
    command = [sys.executable, ROOT / "examples" / "read_model.py", file, server.url]

    def saved():
        with closing(sqlite3.connect(file)) as database:
            return database.execute("SELECT match_id, version FROM claims").fetchall()

    expected = []
    for start in range(0, 24, 6):
        for match in fill(server.services.store, simulated()[start : start + 6]):
            claims = [each for each in match.entries if isinstance(each.event, CardClaimed)]
            expected += [(match.id, entry.version) for entry in claims]
        enough = len(expected) - (40 if start < 18 else 0)
        with subprocess.Popen(command, env=environment()) as example:
            try:
                eventually(lambda n=enough: len(saved()) >= n, ignoring=sqlite3.OperationalError)
            finally:
                example.kill()
    assert saved() == expected
