import hashlib
import json
import re
from pathlib import Path

import pytest
from jsonschema import Draft202012Validator

from domain.match import commands
from domain.match.entry import encode_entry
from domain.match.event_types import EVENT_TYPES, UPCASTERS
from domain.match.versions import chance_of
from domain.record.record import build_record
from domain.record.verification import verify_record
from tests.support.records import cancelled_table, finished_table, first, record_of, true_record
from tests.support.table import Table

DOCS = Path(__file__).parents[3] / "docs"
SPECIFICATION = (DOCS / "record.md").read_text(encoding="utf-8")
SCHEMA = json.loads((DOCS / "record.schema.json").read_bytes())


def expired_table():
    table = Table()
    table.send(None, commands.Expire())
    return table


def test_the_header_sums_up_the_match():
    match, record = finished_table().match, true_record()
    assert (record["format"], record["formatVersion"]) == ("ciub-record", 1)
    assert (record["matchId"], record["options"]["length"]) == (match.id, "SHORT")
    assert record["fairness"] == {
        "commitment": match.commitment,
        "entropy": ["host", "guest"],
        "seed": finished_table().seed.hex(),
    }


def test_stored_entries_go_in_byte_for_byte():
    stored = [encode_entry(entry) for entry in cancelled_table().entries]
    assert b",".join(stored) in build_record(stored)


def test_a_damaged_entry_goes_in_for_the_verifier_to_name():
    stored = [encode_entry(entry) for entry in finished_table().entries]
    stored[9] = b'{"version": 10}'
    assert verify_record(build_record(stored)).bad_version == 10


def test_a_live_match_s_record_holds_no_seed_and_no_card_of_the_pile():
    table = Table.started(players=4).play_randomly(60)
    chance = chance_of(table.match, table.seed)
    text = record_of(table).decode()
    assert json.loads(text)["fairness"]["seed"] is None
    assert table.seed.hex() not in text and chance.key.hex() not in text
    assert set(re.findall(r"\b[ABC]\d+\b", text)) == set(chance.deck()[: -table.position.pile_size])


@pytest.mark.parametrize(
    "table", [finished_table, cancelled_table, expired_table, Table, Table.started]
)
def test_real_records_fit_the_schema(table):
    Draft202012Validator.check_schema(SCHEMA)
    Draft202012Validator(SCHEMA).validate(json.loads(record_of(table())))


@pytest.mark.parametrize("change", [{"face": "8"}, {"die": "pink8"}, {"loaded": True}], ids=str)
def test_the_schema_reaches_into_each_event(change):
    record = true_record()
    roll = first(record, "dice-rolled.1")
    roll["data"]["dice"][0] |= change
    assert not Draft202012Validator(SCHEMA).is_valid(record | {"events": [roll]})


def test_the_schema_and_the_specification_have_every_type_that_was_ever_stored():
    names = {*EVENT_TYPES, *UPCASTERS}
    assert set(SCHEMA["$defs"]["Event"]["properties"]["type"]["enum"]) == names
    assert set(re.findall(r"^\| `([a-z-]+\.\d+)` \|", SPECIFICATION, re.MULTILINE)) == names


def test_the_specification_s_example_hash_is_right():
    canonical, digest = re.search(r"```text\n(.+)\n(.+)\n```", SPECIFICATION).groups()
    assert hashlib.sha256(canonical.encode()).hexdigest() == digest
