import json
from contextlib import closing

import pytest
from click.testing import CliRunner

from ciub import cli
from ciub.auditing import served_tournaments
from tests.support.damage import back_up, run_sql
from tests.support.liar import Liar
from tests.support.servers import ThreadServer
from tests.support.tournaments import Contest, registered


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    """A server with a finished tournament, and one that is in its first round."""
    path = tmp_path_factory.mktemp("played") / "ciub.db"
    with closing(ThreadServer(f"sqlite:///{path}")) as server:
        players = registered(server, 3)
        finished, running = (Contest(players[0], players, title="Cup") for _ in range(2))
        finished.play_out()
        running.start().round(1)
        yield server, path, finished, running


@pytest.fixture
def copied(played, tmp_path):
    back_up(played[1], tmp_path / "copy.db")
    return f"sqlite:///{tmp_path / 'copy.db'}"


def ciub(*arguments):
    return CliRunner().invoke(cli.ciub, list(map(str, arguments)))


def audited(*flags):
    report = json.loads(ciub("audit", "--json", *flags).stdout)
    return report["tournaments"], " ".join(each["message"] for each in report["failures"])


def test_wrong_standings_fail_the_audit_until_they_are_rebuilt(copied):
    assert audited("--database", copied) == (2, "")
    run_sql(copied, "UPDATE tournament_standings SET score = score + 1")
    run_sql(copied, "DELETE FROM tournament_tables")
    assert "tournament_standings does not follow" in audited("--database", copied)[1]
    assert ciub("rebuild", "tournaments", "--database", copied).exit_code == 0
    assert audited("--database", copied) == (2, "")


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        ('"points":[0,0]', '"points":[9,0]', "another result"),
        ('"entropy":"', '"entropy":"x', "entropy that its players did not give"),
        ('"commitment":"', '"commitment":"0', "no seed that matches"),
    ],
)
def test_forged_events_are_found_although_the_standings_follow_from_them(
    copied, old, new, complaint
):
    forged = "CAST(replace(CAST(state AS TEXT), :old, :new) AS BLOB)"
    run_sql(copied, f"UPDATE tournament_events SET state = {forged}", old=old, new=new)
    ciub("rebuild", "tournaments", "--database", copied)
    assert complaint in audited("--database", copied)[1]


def test_unreadable_events_are_named(copied):
    run_sql(copied, "DELETE FROM tournament_events WHERE position = 2")
    count, complaint = audited("--database", copied)
    assert count == 1 and "its events cannot be read" in complaint


def raise_the_last(tournament):
    if "page" in tournament:
        tournament["page"]["nodes"][-1]["score"] += 1
    return tournament


def invent_a_bye(tournament):
    if "rounds" in tournament:
        tournament["rounds"][0]["byes"] = tournament["rounds"][1]["byes"]
    return tournament


@pytest.mark.parametrize(
    ("lie", "complaint"),
    [
        (dict, ""),
        (raise_the_last, "standings do not follow"),
        (invent_a_bye, "byes and tables of round 1"),
        (lambda tournament: tournament | {"seed": "00" * 32}, "seeds do not follow"),
        (lambda tournament: None, "does not know it"),
    ],
)
def test_a_server_is_checked_from_outside(played, monkeypatch, lie, complaint):
    monkeypatch.setattr(served_tournaments, "PAUSE_SECONDS", 0)
    with Liar(played[0], tournament=lie) as liar:
        count, found = audited("--server", liar.url)
    assert complaint in found and count == (not complaint) == (not found)


def test_a_backup_copied_to_postgresql_plays_on(played, tmp_path, postgres_url, serve):
    server, _, finished, running = played
    assert ciub("backup", tmp_path / "backup.db", "--database", server.database_url).exit_code == 0
    assert (
        ciub(
            "copy", "--database", f"sqlite:///{tmp_path / 'backup.db'}", "--to", postgres_url
        ).exit_code
        == 0
    )
    restored = serve(postgres_url)
    assert finished.read(caller=restored.anonymous()) == finished.read()
    running.players = {id: player.at(restored) for id, player in running.players.items()}
    running.organizer = running.organizer.at(restored)
    running.play_round(1)
    running.round(2)
    for command in ("clear-title", "cancel"):
        assert ciub(command, running.id, "--database", postgres_url).exit_code == 0
    assert running.read("title status") == {"title": None, "status": "CANCELLED"}
    assert audited("--database", postgres_url) == (2, "")
