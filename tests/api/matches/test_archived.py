"""Nobody can tell that a match is archived."""

import json
from datetime import UTC, datetime, timedelta

from ciub.settings import Settings
from tests.support.api import Game
from tests.support.damage import run_sql
from tests.support.play import await_counted
from tests.support.recount import check_recount
from tests.support.results import add_accounts, fill, player_ids, resigned, simulated
from tests.support.servers import run_ciub
from tests.support.stored import archive_all
from tests.support.waiting import eventually

MATCH = """
    status version fairness { head seed } standings { rank points ratingChange { after { value } } }
    events(first: 1000) { version at hash requestId move description }
    claims: events(types: [CARD_CLAIMED], after: 9) { version }
    then: board(version: 30) { phase seats { dice { code face } } }
    board { seats { points } } verification { valid } statistics { seats { seat } }
"""
LISTS = """{
    results { nodes { cursor match { id } } } matches { nodes { id status } }
    checkpoint { size root } leaderboard { nodes { rating } } statistics { matches }
}"""


def count_archived(url):
    return run_sql(url, "SELECT count(*) FROM archived_matches")[0][0]


def all_about(server, match_id):
    anyone = server.anonymous()
    await_counted(anyone, match_id)
    following = "subscription($id: ID!) { matchEvents(matchId: $id, after: 20) { hash } }"
    with anyone.subscription(following, id=match_id) as events:
        followed = list(events)
    paths = f"/matches/{match_id}/record.json", "/records.ndjson"
    files = [server.get(path).raise_for_status().content for path in paths]
    return anyone.match(match_id, MATCH), anyone.query(LISTS), followed, files


def test_all_answers_are_the_same_also_after_a_rebuild_and_in_a_copy(server, serve, tmp_path):
    url, copy = server.database_url, f"sqlite:///{tmp_path / 'copy.db'}"
    game = Game([server.register("Ada"), server.register("Bo")]).play_randomly(5)
    mover, move = game.mover, {"matchId": game.id, "move": game.random_move(), "requestId": "r"}
    played = mover.mutate("playMove", **move)
    game.match = played["match"]
    (receipt := tmp_path / "receipt").write_text(mover.match(game.id, "receipt")["receipt"])
    game.play_randomly(60).play("resign")
    before = all_about(server, game.id)

    assert run_ciub("archive", "--database", url).stdout == "archived 0 matches\n"
    assert run_ciub("archive", "--after-days", 0, "--database", url).stdout == "archived 1 match\n"

    assert all_about(server, game.id) == before
    assert run_ciub("rebuild", "--database", url).returncode == 0
    assert run_ciub("copy", "--database", url, "--to", copy).returncode == 0
    assert count_archived(copy) == 1
    for fresh in (serve(url), serve(copy)):
        assert all_about(fresh, game.id) == before
        assert mover.at(fresh).mutate("playMove", **move)["events"] == played["events"]
        assert fresh.anonymous().match(game.id, "analysis { seats { seat } }")["analysis"]
    assert run_ciub("verify", "--receipt", receipt, "--server", server.url).returncode == 0
    assert run_ciub("audit", "--server", server.url).returncode == 0
    assert run_ciub("audit", "--database", url).returncode == 0
    assert len(server.anonymous().query("{ logIds { logId } }")["logIds"]) == 1


def test_a_server_archives_by_itself_what_is_a_week_old(quick_sweeps, sqlite_url, serve):
    server = serve(sqlite_url, archive_after_days=Settings.archive_after_days)
    store, now = server.services.store, datetime.now(UTC)
    add_accounts(store, players := player_ids(2))
    fill(store, [resigned(players, now - timedelta(days=days)) for days in (9, 7.1, 6.9)])
    eventually(lambda: count_archived(sqlite_url) == 2)
    assert len(check_recount(server)) == 3
    assert count_archived(sqlite_url) == 2


def test_the_audit_names_a_damaged_row_and_a_restored_one_is_taken_back(store, database_url):
    victim, _ = fill(store, simulated()[:2])
    archive_all(store)
    [(packed,)] = run_sql(database_url, "SELECT packed FROM archived_matches WHERE number = 1")
    change = "UPDATE archived_matches SET packed = :packed WHERE number = 1"
    run_sql(database_url, change, packed=packed[:100])

    assert f"left out match {victim.id}" in run_ciub("rebuild", "--database", database_url).stdout
    audit = run_ciub("audit", "--json", "--database", database_url)
    [failure] = json.loads(audit.stdout)["failures"]
    assert (audit.returncode, failure["matchId"]) == (1, victim.id)
    assert "its row in the archive cannot be unpacked" in failure["message"]

    run_sql(database_url, change, packed=packed)
    assert "is whole again" in run_ciub("rebuild", "--database", database_url).stdout
    assert run_ciub("audit", "--database", database_url).returncode == 0
