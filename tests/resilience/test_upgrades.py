"""Older and newer processes on one database."""

import json
from datetime import timedelta

import pytest
from infra.live import formats

from domain.match.event_types import UPCASTERS
from tests.support import second_versions
from tests.support.damage import run_sql, save_from_the_future
from tests.support.release import check_out_release
from tests.support.results import add_accounts, fill, resigned
from tests.support.second_versions import SECOND
from tests.support.servers import run_ciub
from tests.support.table import PLAYERS, Table
from tests.support.waiting import eventually
from tests.support.wire import problem

CREATE = "mutation { createMatch(input: {}) { match { id } } }"
TOKEN = 'mutation { createToken(input: {name: "app", scope: READ_ONLY}) { refusal { code } } }'


@pytest.fixture
def newer_release(monkeypatch):
    """This process reads and writes a second version of the rules. No spawned one does."""
    second_versions.register(monkeypatch)
    second_versions.pin(monkeypatch, SECOND, 1)
    monkeypatch.setattr(formats, "ALIVE", timedelta(seconds=3))


def is_held_back(answer, format):
    if "errors" not in answer:
        return False
    error = problem(answer)
    assert (error["code"], error["retryable"]) == ("UNAVAILABLE", True)
    assert "older release" in error["message"] and format in error["message"]
    return True


def test_projections_stop_at_a_newer_event_until_newer_code_comes(server, monkeypatch, caplog):
    store, api = server.services.store, server.anonymous()
    future = Table.started()
    future.play("resign")
    add_accounts(store, PLAYERS)
    fill(store, [resigned(PLAYERS[:2])])
    save_from_the_future(store, future)
    stop = store.log.head() - 1
    fill(store, [resigned(PLAYERS[:2])])

    def figures():
        found = api.query("{ statistics { matches } projections { position } }")
        return found["statistics"]["matches"], {each["position"] for each in found["projections"]}

    eventually(lambda: figures() == (1, {stop}) and "ratings stops here" in caplog.text)
    error = problem(api.post("query($id: ID!) { match(id: $id) { id } }", id=future.id))
    assert error["retryable"] and "newer release" in error["message"]
    assert api.query("{ lobbies { nodes { id } } }") == {"lobbies": {"nodes": []}}
    for command in (["rebuild", "ratings"], ["cancel", future.id]):
        refused = run_ciub(*command, "--database", server.database_url)
        assert refused.returncode == 1 and "newer release" in refused.stderr
    audit = run_ciub("audit", "--json", "--database", server.database_url)
    assert json.loads(audit.stdout)["matches"]["UNREADABLE"] == 1
    assert run_sql(server.database_url, "SELECT * FROM damaged_matches") == []
    assert figures() == (1, {stop})

    monkeypatch.setitem(UPCASTERS, "match-finished.2", lambda data: ("match-finished.1", data))
    eventually(lambda: figures() == (3, {store.log.head()}))


@pytest.mark.parametrize(
    ("database_url", "is_released", "command"),
    [("sqlite", True, "serve"), ("postgres", True, "work"), ("sqlite", False, "work")],
    indirect=["database_url"],
)
def test_a_newer_format_waits_for_an_older_process_to_go(
    database_url, is_released, command, serve, spawn, newer_release, tmp_path_factory
):
    ada = serve(database_url).register("Ada")  # so the older one starts on a migrated database
    program = {"program": check_out_release(tmp_path_factory.mktemp("old"))} if is_released else {}
    older = spawn(database_url, command=command, **program)

    eventually(lambda: is_held_back(ada.post(CREATE), f"rules:{SECOND}"))
    assert "errors" not in ada.post(TOKEN)

    older.kill()
    eventually(lambda: not is_held_back(ada.post(CREATE), f"rules:{SECOND}"))


def test_a_record_that_begins_with_a_newer_event_says_when_to_ask_again(sqlite_server):
    future = Table.started()
    future.play("resign")
    save_from_the_future(sqlite_server.services.store, future, index=0)

    record = sqlite_server.get(f"/matches/{future.id}/record.json")
    assert (record.status_code, record.headers["retry-after"]) == (503, "5")
    assert "newer release" in record.text


def test_a_newer_scope_waits_too(sqlite_server, sqlite_url, monkeypatch):
    ada = sqlite_server.register("Ada")
    monkeypatch.setattr(formats, "FIRST_FORMATS", formats.FIRST_FORMATS - {"scope:READ_ONLY"})
    assert "errors" not in ada.post(TOKEN)

    silent = "INSERT INTO heartbeats SELECT 'older', last_seen, last_seen FROM announcements"
    eventually(lambda: run_sql(sqlite_url, f"{silent} LIMIT 1"))

    assert is_held_back(ada.post(TOKEN), "scope:READ_ONLY")


def test_this_release_reads_all_that_the_first_did():
    assert formats.readable_formats() >= formats.FIRST_FORMATS
