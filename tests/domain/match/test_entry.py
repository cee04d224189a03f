import hashlib
import json

import pytest
import rfc8785
from hypothesis import given, settings
from hypothesis import strategies as st

from domain.match.entry import UnreadableEntry, decode_entry, encode_entry, link_hash
from domain.match.evolve import BrokenHistory, replay
from tests.support.records import (
    as_bytes,
    cancelled_table,
    finished_table,
    moderated_table,
    rechain,
    record_of,
)

JSON = st.recursive(
    st.none() | st.booleans() | st.integers(-(2**53) + 1, 2**53 - 1) | st.text(),
    lambda value: st.lists(value) | st.dictionaries(st.text(st.characters(codec="ascii")), value),
    max_leaves=10,
)


@settings(max_examples=200)
@given(JSON)
def test_the_canonical_form_is_rfc_8785(data):
    expected = hashlib.sha256(rfc8785.dumps({"data": data, "previous": None})).hexdigest()
    assert link_hash({"data": data}, None) == expected


@pytest.mark.parametrize("table", [finished_table, cancelled_table, moderated_table])
def test_every_stored_hash_is_the_one_that_the_docs_define(table):
    record = record_of(table())
    assert rechain(json.loads(record)) == json.loads(record)


@pytest.mark.parametrize("table", [finished_table, cancelled_table, moderated_table])
def test_an_entry_is_read_as_it_was_written(table):
    assert [decode_entry(encode_entry(entry)) for entry in table().entries] == table().entries


@pytest.mark.parametrize(
    ("change", "why"),
    [({"type": "die-eaten.1"}, "'die-eaten.1' is unknown"), ({"data": {}}, "missing")],
)
def test_an_unknown_event_is_an_error_and_never_skipped(change, why):
    stored = json.loads(encode_entry(finished_table().entries[5]))
    with pytest.raises(UnreadableEntry, match=why):
        decode_entry(as_bytes(stored | change))


def test_replay_refuses_a_gap():
    entries = finished_table().entries
    with pytest.raises(BrokenHistory, match="event 7 stands where event 6 belongs"):
        replay(entries[:5] + entries[6:])
