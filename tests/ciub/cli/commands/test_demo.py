from datetime import UTC, datetime, timedelta

from click.testing import CliRunner

from ciub.cli import ciub
from tests.support.recount import check_recount


def test_demo_adds_real_matches_beside_what_is_there(server):
    real = server.register("Demo Ash")
    database = ["--database", server.database_url]
    for matches in ("3", "1"):
        run = CliRunner().invoke(ciub, ["demo", "--matches", matches, "--players", "3", *database])
        assert run.exit_code == 0, run.output
    assert "added 3 players and 1 match to" in run.output
    assert real.query("{ statistics { matches } }")["statistics"]["matches"] == 4

    matches = check_recount(server)
    assert not any(real.id in match.players for match in matches)
    ages = [datetime.now(UTC) - datetime.fromisoformat(match.at) for match in matches]
    assert timedelta(0) < min(ages) < timedelta(days=1)
    assert max(ages) > timedelta(weeks=4)
    assert CliRunner().invoke(ciub, ["audit", *database]).exit_code == 0
