"""One match's rows are spoilt, and everything else goes on."""

import asyncio
import json

import pytest

from infra.store import open_store
from projections.projector import Projector
from projections.ratings.ratings import Ratings
from projections.results.results import Results
from tests.support.api import Game
from tests.support.damage import AT, delete, run_sql, save_with_unknown_event, truncate
from tests.support.recount import check_recount
from tests.support.results import add_accounts, fill, lobby, player_ids, resigned
from tests.support.servers import run_ciub
from tests.support.table import PLAYERS, Table
from tests.support.waiting import eventually
from tests.support.wire import EVENTS, problem

LISTS = """{
    lobbies { nodes { id } }
    matches { nodes { id } }
    results { nodes { match { id } } }
    statistics { matches }
}"""
ACTIVE = "{ myActiveMatches { nodes { id } } }"
MATCH = "query($id: ID!) { match(id: $id) { version } }"
ROLL = "mutation($id: ID!) { rollDice(input: {matchId: $id}) { match { version } } }"


def code_of(caller, document, match_id):
    error = problem(caller.post(document, id=match_id))
    assert match_id in error["message"] and not error["retryable"]
    return error["code"]


def ids(connection):
    return {node.get("match", node)["id"] for node in connection["nodes"]}


@pytest.mark.parametrize("damage", [truncate, delete])
def test_lists_and_projections_go_on_without_damaged_matches(database_url, serve, damage, caplog):
    players = player_ids(3)
    lobbies = [lobby(players, max_players=4) for _ in range(3)]
    results = [resigned(players[:2]) for _ in range(4)]
    with open_store(database_url) as store:
        add_accounts(store, players)
        fill(store, [*lobbies, *results])
    spoilt = {
        lobbies[0]: 2,
        lobbies[1]: 3,
        results[0]: 1,
        results[1]: 5,
        results[2]: len(results[2].entries),
    }
    for match, version in spoilt.items():
        damage(database_url, match.id, version)

    server = serve(database_url)
    ada = server.register("Ada")
    eventually(lambda: ada.query(LISTS)["statistics"]["matches"])
    found = ada.query(LISTS)

    assert ids(found["lobbies"]) == {lobbies[2].id}
    assert ids(found["matches"]) == {lobbies[2].id, results[3].id}
    assert ids(found["results"]) == {results[3].id}
    assert found["statistics"]["matches"] == 1
    assert ada.must("quickMatch", maxPlayers=4)["status"] == "OPEN"
    for match in spoilt:
        assert code_of(ada, MATCH, match.id) == "MATCH_DAMAGED"
        assert f"match {match.id} is damaged" in caplog.text
    assert server.metric("ciub_damaged_matches") == len(spoilt)


def test_a_page_of_lobbies_that_were_counted_before_the_damage(database_url, serve):
    first = serve(database_url)
    ada = first.register("Ada")
    bad, good = (ada.must("createMatch")["id"] for _ in range(2))
    assert ids(ada.query(LISTS)["lobbies"]) == {bad, good}
    truncate(database_url, bad, 1)

    ada = ada.at(second := serve(database_url))

    assert ids(ada.query(LISTS)["lobbies"]) == {good}
    assert ids(ada.query(ACTIVE)["myActiveMatches"]) == {good}
    assert second.get(f"/matches/{bad}/record.json").status_code == 410
    eventually(lambda: "errors" in ada.at(first).post(MATCH, id=bad))
    assert ada.mutate("deleteAccount", "refusal { message }")["refusal"] is None


def test_a_subscriber_is_told_and_the_players_other_news_goes_on(sqlite_server, sqlite_url):
    players = [sqlite_server.register("Ada"), sqlite_server.register("Bo")]
    bad, good = Game(players), Game(players)
    news = "subscription { myNotifications { kind match { id } } }"
    with players[0].socket() as socket, players[0].subscription(news) as notifications:
        socket.start("1", EVENTS, id=bad.id)
        for _ in range(bad.version):
            socket.receive()
        next(notifications)
        truncate(sqlite_url, bad.id, 2)
        assert run_ciub("cancel", bad.id, "--database", sqlite_url).returncode == 0

        assert "MATCH_DAMAGED" in str(socket.receive())
        good.play("resign")
        assert {"kind": "MATCH_ENDED", "match": {"id": good.id}} in notifications


def test_the_operator_finds_rebuilds_and_retires(server, database_url):
    def ciub(*arguments):
        return run_ciub(*arguments, "--database", database_url)

    players = [server.register("Ada"), server.register("Bo")]
    bad, good = Game(players), Game(players)
    bad.play("resign")
    good.play("resign")
    check_recount(server)
    cursor = players[0].query("{ results { nodes { cursor } } }")["results"]["nodes"][0]["cursor"]
    truncate(database_url, bad.id, 5)

    audit, rebuild = ciub("audit"), ciub("rebuild")
    assert audit.returncode == 1 and f"INVALID: match {bad.id}" in audit.stdout
    assert rebuild.returncode == 0 and f"left out match {bad.id}" in rebuild.stdout
    eventually(lambda: bad.id in server.services.store.log.set_aside)
    assert server.metric("ciub_damaged_matches") == 1
    assert [match.id for match in check_recount(server)] == [good.id]
    later = "query($after: String) { results(after: $after) { nodes { match { id } } } }"
    assert ids(players[0].query(later, after=cursor)["results"]) == {good.id}

    assert ciub("cancel", bad.id).stdout.startswith(f"match {bad.id} is damaged, and now retired\n")
    audit = ciub("audit", "--json")
    assert audit.returncode == 0
    assert [each["matchId"] for each in json.loads(audit.stdout)["retired"]] == [bad.id]
    eventually(lambda: server.metric("ciub_damaged_matches") == 0)


def test_a_match_whose_row_is_restored_is_counted_again(sqlite_url, serve):
    with open_store(sqlite_url) as store:
        add_accounts(store, player_ids(2))
        [match] = fill(store, [resigned(player_ids(2))])
        stored = store.log.rows(match.id)[4].stored
    truncate(sqlite_url, match.id, 5)
    server = serve(sqlite_url)
    eventually(lambda: run_sql(sqlite_url, "SELECT 1 FROM damaged_matches"))

    run_sql(
        sqlite_url, f"UPDATE events SET state = :state {AT}", state=stored, id=match.id, version=5
    )
    assert "whole again" in run_ciub("rebuild", "--database", sqlite_url).stdout

    eventually(lambda: "errors" not in server.anonymous().post(MATCH, id=match.id))
    assert len(check_recount(server)) == 1


@pytest.mark.parametrize(
    "change",
    [
        f"UPDATE match_secrets SET seed = '{'0' * 64}'",
        "UPDATE match_secrets SET seed = 'no hex'",
        "DELETE FROM match_secrets",
        "DELETE FROM events WHERE rowid = (SELECT max(rowid) FROM events)",
        "UPDATE events SET topic = 'dice-rolled.1' WHERE originator_version = 3",
        "UPDATE events SET state = CAST(replace(state, 'SHORT', 'NORMAL') AS BLOB)",
    ],
)
def test_nothing_is_played_on_a_wrong_seed_or_an_edited_event(sqlite_url, serve, change):
    first = serve(sqlite_url)
    game = Game([first.register("Ada"), first.register("Bo")])
    first.close()
    run_sql(sqlite_url, change)
    rows = run_sql(sqlite_url, "SELECT count(*) FROM events")

    mover = game.mover.at(serve(sqlite_url))

    assert code_of(mover, ROLL, game.id) == "MATCH_DAMAGED"
    assert run_sql(sqlite_url, "SELECT count(*) FROM events") == rows


def test_a_row_without_any_state(postgres_url, serve):
    with open_store(postgres_url) as store:
        [bad] = fill(store, [lobby(player_ids(2))])
    run_sql(postgres_url, f"UPDATE events SET state = NULL {AT}", id=bad.id, version=2)
    api = serve(postgres_url).anonymous()
    assert ids(api.query(LISTS)["lobbies"]) == set()
    assert code_of(api, MATCH, bad.id) == "MATCH_DAMAGED"


def test_a_deleted_last_event_can_happen_again(sqlite_url, serve):
    first = serve(sqlite_url)
    ada, bo = first.register("Ada"), first.register("Bo")
    joined = bo.must("joinMatch", matchId=ada.must("createMatch")["id"])
    ada.must("createMatch")
    assert ids(bo.query(ACTIVE)["myActiveMatches"]) == {joined["id"]}
    first.close()
    delete(sqlite_url, joined["id"], joined["version"])

    bo = bo.at(serve(sqlite_url))
    bo.must("joinMatch", matchId=joined["id"])
    own = bo.must("createMatch")

    assert ids(bo.query(ACTIVE)["myActiveMatches"]) == {joined["id"], own["id"]}


def test_a_row_that_is_put_back_at_the_logs_end_is_named(sqlite_url):
    with open_store(sqlite_url) as store:
        [match] = fill(store, [resigned(player_ids(2))])
    run_sql(sqlite_url, f"UPDATE events SET rowid = 1000 {AT}", id=match.id, version=1)
    assert "position in the log" in run_ciub("audit", "--database", sqlite_url).stdout


def test_a_result_that_is_damaged_in_mid_match_changes_no_rating(store, database_url):
    [match] = fill(store, [resigned(player_ids(2))])
    truncate(database_url, match.id, len(match.entries) - 1)
    projector = Projector(store, [Results, Ratings])
    projector.create_tables()
    assert asyncio.run(asyncio.run(projector.up_to_date(Ratings)).skills(player_ids(2))) == {}


def test_an_event_of_an_unknown_type_is_damage_to_its_match_alone(sqlite_server):
    store, api, unknown = sqlite_server.services.store, sqlite_server.anonymous(), Table.started()
    unknown.play("resign")
    add_accounts(store, PLAYERS)
    save_with_unknown_event(store, unknown)
    fill(store, [resigned(PLAYERS[:2])])

    eventually(lambda: api.query("{ statistics { matches } }") == {"statistics": {"matches": 1}})
    answer = api.post("query($id: ID!) { match(id: $id) { id } }", id=unknown.id)
    assert "damaged" in answer["errors"][0]["message"]
