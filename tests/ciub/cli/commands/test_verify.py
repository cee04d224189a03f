import gzip
import json

import pytest
from click.testing import CliRunner

from ciub.cli.commands.verify import verify
from tests.support import forgeries
from tests.support.records import as_bytes, finished_table, rechain, record_of, true_record
from tests.support.servers import run_ciub
from tests.support.table import Table


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    forged = true_record()
    forgeries.change_the_score(forged)
    (tmp_path / "true").write_bytes(record_of(finished_table()))
    (tmp_path / "forged").write_bytes(as_bytes(rechain(forged)))
    (tmp_path / "live").write_bytes(record_of(Table.started()))
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("ciub.records.examining.cores", lambda: 1)


def run(*arguments, **more):
    return CliRunner().invoke(verify, arguments, catch_exceptions=False, **more)


@pytest.mark.parametrize(
    ("names", "status"),
    [
        ("true", 0),
        ("forged", 1),
        ("missing", 2),
        (".", 2),
        ("live", 3),
        ("true live", 3),
        ("live missing true", 2),
        ("missing forged live true", 1),
    ],
)
def test_each_file_gets_a_line_and_the_worst_decides_the_status(names, status):
    result = run(*names.split())
    assert result.exit_code == status
    assert [line.split(":")[0] for line in result.stdout.splitlines()] == names.split()


def test_the_real_command_names_the_bad_event_and_creates_no_database(tmp_path):
    match = finished_table().match
    result = run_ciub("verify", "forged", cwd=tmp_path)
    assert (result.returncode, result.stderr) == (1, "")
    assert result.stdout.startswith(f"forged: INVALID: match {match.id}: event {match.version}: ")
    assert len(list(tmp_path.iterdir())) == 3


def test_json_is_one_object_a_line():
    match = finished_table().match
    lines = run("--json", "--head", match.head, "true", "forged").stdout.splitlines()
    true, forged = map(json.loads, lines)
    assert true | {"message": ""} == {
        "file": "true",
        "outcome": "VALID",
        "message": "",
        "badVersion": None,
        "eventsChecked": match.version,
        "matchId": match.id,
        "pinnedVersion": match.version,
    }
    assert (forged["outcome"], forged["badVersion"]) == ("INVALID", match.version)


@pytest.mark.parametrize("pin", ["commitment", "head"])
def test_pins(pin):
    seen = getattr(finished_table().match, pin)
    assert run("true", f"--{pin}", seen.upper()).exit_code == 0
    assert run("true", f"--{pin}", "0" * 64).exit_code == 1
    for mistyped in (seen[:12], ""):
        result = run("true", f"--{pin}", mistyped)
        assert (result.exit_code, "64 hexadecimal digits" in result.stderr) == (2, True)


def test_standard_input():
    assert run("-", input=record_of(finished_table()).decode().encode("utf-16")).exit_code == 0


def test_a_huge_file_is_refused_without_being_read_whole(tmp_path):
    with (tmp_path / "huge").open("wb") as file:
        file.truncate(2**36)
    assert "larger than the limit" in run("huge").stdout


def test_an_export_is_verified_line_by_line_in_other_processes(tmp_path, monkeypatch):
    monkeypatch.setattr("ciub.records.examining.cores", lambda: 2)
    records = [(tmp_path / name).read_bytes() for name in ["true"] * 10 + ["forged", "true"]]
    lines = b"".join(b'{"cursor":"x","record":%b}\n' % record for record in records)
    (tmp_path / "all.gz").write_bytes(gzip.compress(lines[:-50], 1))
    result = run("all.gz")
    assert (result.exit_code, result.stderr) == (1, "In all: 10 VALID, 1 INVALID, 1 UNREADABLE\n")
    assert [line.split(": ")[:2] for line in result.stdout.splitlines()[9:]] == [
        ["all.gz:10", "VALID"],
        ["all.gz:11", "INVALID"],
        ["all.gz:12", "UNREADABLE"],
    ]
