from datetime import UTC, datetime, timedelta

import pytest
from click.testing import CliRunner

from ciub.cli import ciub
from infra.errors import SetupError
from tests.support.accounts import done
from tests.support.recount import check_recount


def test_demo_adds_real_matches_beside_earlier_ones(server):
    anyone = server.anonymous()
    database = ["--database", server.database_url]
    for matches in ("3", "1"):
        run = CliRunner().invoke(ciub, ["demo", "--matches", matches, "--players", "3", *database])
        assert run.exit_code == 0, run.output
    assert "added 3 players and 1 match to" in run.output
    assert anyone.query("{ statistics { matches } }")["statistics"]["matches"] == 4

    matches = check_recount(server)
    ages = [datetime.now(UTC) - datetime.fromisoformat(match.at) for match in matches]
    assert timedelta(0) < min(ages) < timedelta(days=1)
    assert max(ages) > timedelta(weeks=4)
    assert CliRunner().invoke(ciub, ["audit", *database]).exit_code == 0


@pytest.mark.parametrize("input", [{"name": "Demo Ash"}, {"name": "My bot", "isBot": True}])
def test_it_refuses_a_database_with_a_real_account(server, input):
    done(server.anonymous(), "register", **input)
    with pytest.raises(SetupError, match="has real accounts"):
        CliRunner().invoke(
            ciub, ["demo", "--database", server.database_url], catch_exceptions=False
        )
    assert server.anonymous().query("{ matches { nodes { id } } }")["matches"]["nodes"] == []
