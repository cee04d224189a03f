import re
import subprocess
import sys

from tests.support.servers import ROOT, environment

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
