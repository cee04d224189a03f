"""Reading a match's history through the API, and checking it."""

import json

import httpx
import pytest
from sqlalchemy import text

from domain.game.events import DiceRolled, TurnStarted
from domain.match.description import describe
from domain.record.verification import Outcome, verify_record
from tests.support.api import Game
from tests.support.records import finished_table, first, true_record
from tests.support.stored import save

BOARD = """
    version turn activeSeat phase pileSize legalMoves { notation }
    topRow { card { code } } bottomRow { card { code } } seats { dice { code status face } }
"""
VERIFICATION = "verification { valid outcome message badVersion eventsChecked }"


@pytest.fixture
def game(server):
    return Game([server.register("Ada"), server.register("Bo")])


@pytest.fixture
def finished(server):
    """Selects from a match that was stored already finished."""
    save(server.services.store, finished_table())
    return lambda selection: server.anonymous().match(finished_table().id, selection)


def download(server, match_id):
    path = server.anonymous().match(match_id, "recordUrl")["recordUrl"]
    return httpx.get(server.url + path, timeout=60)


def test_a_past_board_is_the_one_that_was_shown_then(server, game):
    anyone, shown = server.anonymous(), {}
    for _ in range(25):
        shown[game.version] = anyone.match(game.id, f"board {{ {BOARD} }}")["board"]
        game.play_randomly(1)
    fields = [f"board(version: {version}) {{ {BOARD} }}" for version in shown]
    assert [anyone.match(game.id, field)["board"] for field in fields] == list(shown.values())
    game.play("resign")
    assert [anyone.match(game.id, field)["board"] for field in fields] == list(shown.values())


def test_there_is_no_board_before_the_start_and_no_move_in_the_middle_of_one(finished):
    claimed = first(true_record(), "card-claimed.1")["version"]
    assert finished("board(version: 2) { turn }") == {"board": None}
    board = finished(f"board(version: {claimed}) {{ version legalMoves {{ notation }} }}")["board"]
    assert board == {"version": claimed, "legalMoves": []}


@pytest.mark.parametrize("version", [-1, 9999])
def test_a_version_out_of_range_is_told_the_range(sqlite_server, version):
    table = finished_table()
    save(sqlite_server.services.store, table)
    query = f'{{ match(id: "{table.id}") {{ board(version: {version}) {{ turn }} }} }}'
    [error] = sqlite_server.anonymous().post(query)["errors"]
    assert f"from 0 to {table.match.version}" in error["message"]


def test_pages_of_events_join_up_and_carry_hashes_and_descriptions(finished):
    events = []
    selection = "events(after: %d, first: 70) { version hash description }"
    while page := finished(selection % len(events))["events"]:
        events += page
    assert events == [
        {"version": entry.version, "hash": entry.hash, "description": describe(entry.event)}
        for entry in finished_table().entries
    ]


def test_events_are_filtered_by_type_and_seat_before_they_are_paged(finished):
    wanted = [
        {"version": entry.version}
        for entry in finished_table().entries
        if isinstance(entry.event, DiceRolled | TurnStarted) and entry.event.seat == 1
    ]
    selection = (
        "events(types: [DICE_ROLLED, TURN_STARTED], seat: 1, after: %d, first: 5) { version }"
    )
    assert finished(selection % 0)["events"] == wanted[:5]
    assert finished(selection % wanted[4]["version"])["events"] == wanted[5:10] != []


def test_an_event_names_its_actor(server, game):
    mover, before = game.mover, game.version
    game.play("roll")
    events = server.anonymous().match(game.id, f"events(after: {before}) {{ actor {{ id }} }}")
    assert {event["actor"]["id"] for event in events["events"]} == {mover.id}


def test_the_record_keeps_its_secrets_and_then_verifies_against_what_a_player_saw(server, game):
    seen = game.play_randomly(15).mover.match(game.id, "fairness { commitment head }")["fairness"]
    live = download(server, game.id)
    assert verify_record(live.content, **seen).outcome is Outcome.UNFINISHED
    assert game.mover.match(game.id, VERIFICATION) == {"verification": None}

    game.play("resign")
    final = download(server, game.id)
    assert verify_record(final.content, **seen).outcome is Outcome.VALID
    assert final.headers["content-type"] == "application/json"
    assert final.json()["fairness"]["seed"] not in live.text
    assert '"Ada"' not in final.text


@pytest.mark.parametrize("match_id", ["00000000-0000-4000-8000-00000000dead", "nonsense"])
def test_no_match_has_no_record(sqlite_server, match_id):
    assert httpx.get(f"{sqlite_server.url}/matches/{match_id}/record.json").status_code == 404


def test_the_server_verifies_what_is_stored_and_not_what_it_remembers(server, game, serve):
    game.play_randomly(5).play("resign")
    twin = serve(server.database_url, work=False)  # since each server verifies a match only once
    verdict = twin.anonymous().match(game.id, VERIFICATION)["verification"]
    assert (verdict["valid"], verdict["eventsChecked"]) == (True, game.version)

    last = download(server, game.id).json()["events"][-1]
    last["data"]["standings"][0]["points"] = 99
    with server.services.store.database.writing() as connection:
        statement = text("UPDATE events SET state = :state WHERE topic = 'match-finished.1'")
        connection.execute(statement, {"state": json.dumps(last).encode()})
    verdict = server.anonymous().match(game.id, VERIFICATION)["verification"]
    assert (verdict["outcome"], verdict["badVersion"]) == ("INVALID", game.version)
    assert verify_record(download(server, game.id).content).bad_version == game.version
