import json
import os
import pty
import subprocess
import termios

import pytest
from click.testing import CliRunner
from sqlalchemy import text

from ciub.cli.commands.audit import audit
from infra.maintenance import audit as auditing
from infra.store import open_store
from tests.support import forgeries
from tests.support.records import as_bytes, cancelled_table, finished_table, rechain, record_of
from tests.support.servers import CIUB, environment
from tests.support.stored import save
from tests.support.table import Table

LIVE = Table.started(7).play_randomly(30)
TABLES = [finished_table(), cancelled_table(), LIVE]
ROW_9 = "WHERE originator_id = :id AND originator_version = 9"


def run(database_url, *flags):
    return CliRunner().invoke(audit, ["--database", database_url, *flags], catch_exceptions=False)


def edit(store, statement, **values):
    with store.database.writing() as connection:
        connection.execute(text(statement), values)


def failures(database_url):
    result = run(database_url, "--json")
    assert result.exit_code == 1
    return [(each["matchId"], each["badVersion"]) for each in json.loads(result.stdout)["failures"]]


def test_a_sound_database_passes_and_every_throw_is_counted(store, database_url, monkeypatch):
    monkeypatch.setattr(auditing, "PAGE", 2)
    save(store, *TABLES)
    result = run(database_url, "--json")
    report = json.loads(result.stdout)
    assert (result.exit_code, report["failures"]) == (0, [])
    assert report["matches"] == {"VALID": 2, "UNFINISHED": 1, "INVALID": 0, "UNREADABLE": 0}
    throws = sum(table.position.dice_thrown for table in TABLES)
    assert sum(sum(color["observed"].values()) for color in report["dice"]) == throws
    white = report["dice"][0]
    line = f"white {white['throws']} {white['chiSquared']:.2f} 4 {white['pValue']:.3f} 1: "
    assert line in " ".join(run(database_url).stdout.split())


def test_an_empty_database_passes(sqlite_url):
    with open_store(sqlite_url):
        result = run(sqlite_url)
    assert (result.exit_code, "0 valid" in result.stdout) == (0, True)


@pytest.mark.parametrize(
    ("statement", "version"),
    [
        (f"UPDATE events SET state = 'not JSON' {ROW_9}", 9),
        (f"UPDATE events SET topic = 'match-finished.1' {ROW_9}", 9),
        (f"DELETE FROM events {ROW_9}", 9),
        ("DELETE FROM events WHERE originator_id = :id AND originator_version = 1", 1),
        (f"UPDATE events SET originator_version = 999 {ROW_9}", 9),
        ("UPDATE match_secrets SET seed = 'ab' WHERE match_id = :id", 1),
    ],
    ids=["state", "type", "a row", "the first row", "version", "seed"],
)
def test_an_edit_in_sql_is_found(store, database_url, statement, version):
    save(store, *TABLES)
    edit(store, statement, id=finished_table().id)
    assert failures(database_url) == [(finished_table().id, version)]


def test_a_score_edited_as_text_is_found_and_named(sqlite_url):
    match = finished_table().match
    with open_store(sqlite_url) as store:
        save(store, *TABLES)
        statement = "UPDATE events SET state = replace(state, :old, :new) WHERE topic = :type"
        edit(store, statement, old='"points":', new='"points":1', type="match-finished.1")
    assert f"INVALID: match {match.id}: event {match.version}: " in run(sqlite_url).stdout


def test_a_match_filed_under_another_id_is_found(store, database_url):
    save(store, LIVE)
    edit(store, "UPDATE events SET originator_id = 'other'")
    assert failures(database_url) == [("other", 1)]


def test_a_live_match_s_forged_face_is_found_under_a_new_chain(store, database_url):
    save(store, LIVE)
    record = json.loads(record_of(LIVE))
    version = forgeries.change_a_face(record)
    for event in rechain(record)["events"]:
        statement = "UPDATE events SET state = :state WHERE originator_version = :version"
        edit(store, statement, state=as_bytes(event), version=event["version"])
    assert failures(database_url) == [(LIVE.id, version)]


def test_a_terminal_gets_a_progress_bar(sqlite_url):
    with open_store(sqlite_url) as store:
        save(store, *TABLES)
    screen, terminal = pty.openpty()
    termios.tcsetwinsize(terminal, (24, 100))
    command = [*CIUB, "audit", "--database", sqlite_url]
    subprocess.run(
        command, stdout=subprocess.DEVNULL, stderr=terminal, env=environment(), check=True
    )
    os.close(terminal)
    with open(screen, "rb", buffering=0) as shown:  # noqa: PTH123
        assert b"3/3" in shown.read(10_000)
