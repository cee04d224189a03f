import json
import shutil
import subprocess
from pathlib import Path

from tests.support.services import require


def test_javas_default_client_makes_a_move_and_hears_of_it(sqlite_server):
    java = require(shutil.which("javac") and shutil.which("java"), "a JDK")
    program = Path(__file__).with_name("FirstMove.java")
    command = [java, "-XX:TieredStopAtLevel=1", program, f"{sqlite_server.url}/graphql"]
    done = subprocess.run(command, capture_output=True, text=True, timeout=200)
    assert done.returncode == 0, done.stderr
    played, heard = map(json.loads, done.stdout.splitlines())
    assert played == {"data": {"playMove": {"refusal": None}}}
    assert heard["payload"] == {"data": {"matchEvents": {"__typename": "DiceRolled"}}}
