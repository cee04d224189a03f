"""This checkout and the last release, on one database, as in a rolling upgrade."""

import subprocess

import pytest
from graphql import build_schema, find_breaking_changes

from tests.support.api import Game
from tests.support.play import await_counted
from tests.support.release import check_out_release
from tests.support.wire import EVENTS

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
    schemas = (build_schema(server.get("/schema.graphql").text) for server in (old, new))
    assert find_breaking_changes(*schemas) == []
