"""The JavaScript verifier, run by Node.js on true and forged records."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest

from domain.game.rules import GameLength, RuleSet
from domain.match import commands
from domain.match.event_types import EVENT_TYPES, UPCASTERS
from domain.match.options import BotLevel
from tests.support import forgeries
from tests.support.records import finished_table, first, rechain, record_of, true_record
from tests.support.services import require
from tests.support.table import PLAYERS, Table

pytestmark = pytest.mark.system

ROOT = Path(__file__).parents[3]
VERIFIER = ROOT / "api" / "web" / "verifier.js"
# Imported as data, since Node.js 20 takes a .js file outside a package for CommonJS.
HARNESS = """
import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";
const source = readFileSync(process.argv[1]).toString("base64");
const { verifyRecord } = await import(`data:text/javascript;base64,${source}`);
for await (const line of createInterface({ input: process.stdin })) {
  console.log(JSON.stringify(await verifyRecord(...JSON.parse(line))));
}
"""


@pytest.fixture(scope="module")
def verify():
    require(shutil.which("node"), "Node.js")
    command = ["node", "--input-type=module", "--eval", HARNESS, VERIFIER]
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, encoding="utf-8") as node:

        def verify(record, **pins):
            print(json.dumps([record, pins]), file=node.stdin, flush=True)
            return json.loads(node.stdout.readline())

        yield verify


def finding(verdict):
    return verdict["outcome"], verdict["badVersion"]


def test_a_true_record_is_valid_in_every_event_and_throw(verify):
    verdict = verify(true_record())
    assert finding(verdict) == ("VALID", None)
    assert verdict["eventsChecked"] == finished_table().match.version
    assert verdict["throwsChecked"] == finished_table().position.dice_thrown


@pytest.mark.parametrize("players", [2, 3, 4])
@pytest.mark.parametrize("length", GameLength)
@pytest.mark.parametrize("rules", RuleSet)
def test_every_kind_of_table_is_dealt_as_the_docs_say(verify, rules, length, players):
    table = Table.started(players, players=players, rules=rules, length=length).play_randomly(60)
    table.send(None, commands.Cancel())
    assert verify(json.loads(record_of(table)))["outcome"] == "VALID"


def test_the_golden_records_are_valid(verify):
    paths = (ROOT / "tests" / "data" / "golden").glob("*/*.json")
    assert {verify(json.loads(path.read_bytes()))["outcome"] for path in paths} == {"VALID"}


def test_both_languages_hash_unusual_text_alike(verify):
    table = Table()
    table.send(PLAYERS[1], commands.Join('"\\/<&>'), request_id="ü€😀\u2028\x7f\n")
    table.send(PLAYERS[0], commands.Cancel())
    assert verify(json.loads(record_of(table)))["outcome"] == "VALID"


def test_entropy_follows_its_player_through_the_lobby(verify):
    table = Table(auto_start=True, max_players=4)
    table.send(PLAYERS[1], commands.Join("leaves"))
    table.send(PLAYERS[2], commands.Join("stays"))
    table.send(PLAYERS[1], commands.Leave())
    table.send(PLAYERS[0], commands.AddBot(BotLevel.EASY))
    table.send(PLAYERS[3], commands.Join("last"))
    table.send(None, commands.Cancel())
    record = json.loads(record_of(table))
    assert record["fairness"]["entropy"] == ["", "stays", "", "last"]
    assert verify(record)["outcome"] == "VALID"
    joined = record["events"][3]
    joined["command"]["entropy"] = joined["data"]["entropy"] = "ignored by the server"
    assert "not what the players gave" in verify(rechain(record))["message"]


def test_a_live_match_is_unfinished(verify):
    verdict = verify(json.loads(record_of(Table.started().play_randomly(10))))
    assert (verdict["outcome"], verdict["throwsChecked"]) == ("UNFINISHED", 0)


@pytest.mark.parametrize("forge", forgeries.OF_CHANCE)
def test_forged_chance_is_found_under_a_new_chain(verify, forge):
    record = true_record()
    version = forge(record)
    assert finding(verify(rechain(record))) == ("INVALID", version)


@pytest.mark.parametrize("forge", forgeries.OF_PLAY)
def test_forged_play_breaks_the_chain_or_misses_the_pinned_head(verify, forge):
    record = true_record()
    version = forge(record)
    assert finding(verify(record)) == ("INVALID", version)
    assert verify(rechain(record), head=finished_table().match.head)["outcome"] == "INVALID"


def test_pins(verify):
    record, match = true_record(), finished_table().match
    seen = record["events"][20]["hash"]
    assert verify(record, commitment=match.commitment.upper(), head=seen)["outcome"] == "VALID"
    assert finding(verify(record, commitment="0" * 64)) == ("INVALID", 1)
    assert finding(verify(record, head="0" * 64)) == ("INVALID", None)


def test_the_header_must_agree_with_the_events(verify):
    record = true_record()
    record["options"]["rated"] = False
    assert finding(verify(record)) == ("INVALID", None)


def test_a_throw_cannot_hide_under_an_unknown_type(verify):
    record = true_record()
    roll = first(record, "dice-rolled.1")
    roll["type"] = "dice-rolled.99"
    assert finding(verify(rechain(record))) == ("UNREADABLE", roll["version"])


def test_it_knows_every_type_that_was_ever_stored():
    source = VERIFIER.read_text(encoding="utf-8")
    assert [name for name in (*EVENT_TYPES, *UPCASTERS) if name not in source] == []


@pytest.mark.parametrize("foreign", [None, 1, [], {}, {"format": "ciub-record", "events": []}])
def test_foreign_json_is_unreadable(verify, foreign):
    assert verify(foreign)["outcome"] == "UNREADABLE"


@pytest.mark.parametrize("events", [[], [None], [1], [{"version": 1}]])
def test_malformed_events_are_invalid(verify, events):
    assert finding(verify(true_record() | {"events": events})) == ("INVALID", 1)
