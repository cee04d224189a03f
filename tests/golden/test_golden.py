"""What earlier releases stored must open, replay and verify for ever. Never edit those files."""

import json
import shutil

import pytest
from click.testing import CliRunner
from jsonschema import Draft202012Validator

from ciub.cli.commands.audit import audit
from ciub.cli.commands.replay import replay
from ciub.cli.commands.verify import verify
from domain.match.event_types import EVENT_TYPES
from domain.record.verification import Outcome, verify_record
from infra.event_log.packing import unpack
from infra.store import open_store
from tests.golden.make import COMMUNITY, GOLDEN, MATCH, NAMES, PASSWORD, TOURNAMENTS
from tests.support.api import Caller
from tests.support.merkle import checkpoint, tree_hash
from tests.support.stored import archive_all

RECORDS = sorted(GOLDEN.glob("*/*.json"))
DATABASES = sorted(GOLDEN.glob("*/database.sqlite"))
SCHEMA = json.loads((GOLDEN.parents[2] / "docs" / "record.schema.json").read_bytes())


def short_name(path):
    return str(path.relative_to(GOLDEN))


def is_hidden(server, match_id):
    return server.anonymous().match(match_id, "private rated") == {"private": True, "rated": False}


def test_there_is_a_database_and_every_type_of_event_is_in_a_record():
    events = [event for path in RECORDS for event in json.loads(path.read_bytes())["events"]]
    assert DATABASES and {event["type"] for event in events} >= set(EVENT_TYPES)


@pytest.mark.parametrize("path", RECORDS, ids=short_name)
def test_a_record_verifies_replays_and_fits_the_schema(path):
    verdict, record = verify_record(path.read_bytes()), json.loads(path.read_bytes())
    assert (verdict.outcome, verdict.events_checked) == (Outcome.VALID, len(record["events"]))
    assert (
        CliRunner().invoke(replay, [str(path), "--at", str(verdict.events_checked)]).exit_code == 0
    )
    Draft202012Validator(SCHEMA).validate(record)


def test_a_packed_match_unpacks_to_the_events_of_its_record():
    record = (GOLDEN / "1.0" / "standard.json").read_bytes()
    rows = unpack(json.loads(record)["matchId"], (GOLDEN / "1.2" / "standard.packed").read_bytes())
    assert b'"events":[%b]' % b",".join(row.stored for row in rows) in record


@pytest.mark.parametrize("is_archived", [False, True])
@pytest.mark.parametrize("path", DATABASES, ids=short_name)
def test_a_database_opens_shows_the_same_and_is_played_on(path, is_archived, tmp_path, serve):
    expected = json.loads(path.with_suffix(".expected").read_bytes())
    url = f"sqlite:///{shutil.copyfile(path, tmp_path / 'copy.db')}"
    if is_archived:
        with open_store(url) as store:
            assert archive_all(store) >= [m["status"] for m in expected.values()].count("FINISHED")
    server = serve(url, work=False)  # or it would close the lobby, which has long been idle
    anyone = server.anonymous()
    assert {match_id: anyone.match(match_id, MATCH) for match_id in expected} == expected

    tokens = [anyone.mutate("logIn", "token", name=name, password=PASSWORD) for name in NAMES]
    players = [Caller(server.url, each["token"]) for each in tokens]
    if (community := path.with_name("community.expected")).exists():
        stored = json.loads(community.read_bytes())
        assert players[1].query(COMMUNITY) == {key: stored[key] for key in ("voids", "account")}
    if (tournaments := path.with_name("tournaments.expected")).exists():
        assert players[1].query(TOURNAMENTS) == json.loads(tournaments.read_bytes())
    [running] = [match_id for match_id in expected if expected[match_id]["status"] == "PLAYING"]
    board = expected[running]["board"]
    mover = players[board["activeSeat"]]
    mover.must("playMove", matchId=running, move=board["legalMoves"][0]["notation"])
    assert mover.must("playMove", matchId=running, move="resign")["status"] == "FINISHED"

    report = json.loads(CliRunner().invoke(audit, ["--database", url, "--json"]).stdout)
    valid = len(expected) - 1
    assert report["matches"] == {"VALID": valid, "UNFINISHED": 1, "INVALID": 0, "UNREADABLE": 0}
    assert report["failures"] == []


@pytest.mark.parametrize("path", DATABASES, ids=short_name)
def test_a_databases_results_are_leaves_and_what_it_signed_still_holds(path, tmp_path, serve):
    expected = json.loads(path.with_suffix(".expected").read_bytes())
    url = f"sqlite:///{shutil.copyfile(path, tmp_path / 'copy.db')}"
    server = serve(url, work=False)  # or the running match might time out
    leaves = [
        f"{match_id} {match['fairness']['head']}".encode()
        for match_id, match in expected.items()
        if match["status"] == "FINISHED" and not is_hidden(server, match_id)
    ]
    assert leaves and checkpoint(server)["root"] == tree_hash(leaves).hex()

    flags = ["--server", serve(url).url]
    if (statements := path.with_name("statements.txt")).exists():
        assert CliRunner().invoke(verify, [*flags, "--receipt", str(statements)]).exit_code == 0
        flags += ["--since", str(statements)]
    assert CliRunner().invoke(audit, flags).exit_code == 0
