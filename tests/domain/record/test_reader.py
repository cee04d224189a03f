import codecs
import gzip
import json
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from domain.record.reader import MAX_RECORD_BYTES, MAX_RECORD_VALUES
from domain.record.verification import Outcome, verify_record
from tests.support.records import cancelled_table, record_of

RECORD = record_of(cancelled_table())
PRETTY = json.dumps(json.loads(RECORD), indent=2, ensure_ascii=False)
LABEL = b'{"format":"ciub-record","formatVersion":1,'

SAVED = {
    "pretty": PRETTY.encode(),
    "sorted and escaped": json.dumps(json.loads(RECORD), sort_keys=True).encode(),
    "CRLF": (PRETTY + "\n").replace("\n", "\r\n").encode(),
    "blank lines around": b"\n\n" + RECORD + b"\n\n",
    "BOM": codecs.BOM_UTF8 + RECORD,
    "a line of an export": b'{"cursor":"x","record":%b}' % RECORD,
    "PowerShell": codecs.BOM_UTF16_LE + (PRETTY + "\r\n").encode("utf-16-le"),
    "UTF-16 big-endian": codecs.BOM_UTF16_BE + PRETTY.encode("utf-16-be"),
    "UTF-16 without a BOM": PRETTY.encode("utf-16-le"),
    "UTF-32": PRETTY.encode("utf-32"),
    "integers as floats": re.sub(r"(: \d+)(,?\n)", r"\1.0\2", PRETTY).encode(),
}

UNREADABLE = {
    "empty": (b" \r\n", "is empty"),
    "truncated": (RECORD[:-500], "is truncated"),
    "truncated UTF-16": (PRETTY.encode("utf-16")[:1001], "is truncated"),
    "a web page": (b"<!doctype html><title>502</title>", "not a ciub record"),
    "other JSON": (b'{"errors": []}', "not a ciub record"),
    "another format": (b'{"format": {"name": "x"}}', "not a ciub record"),
    "a list": (b"[" + RECORD + b"]", "a JSON array, not a ciub record"),
    "two records": (RECORD + b"\n" + RECORD, "trailing characters"),
    "broken JSON": (RECORD.replace(b'"events":', b'"events"'), "JSON is malformed"),
    "a picture": (b"\x89PNG\r\n\x1a\n\xff\xfe", "not text"),
    "gzip": (gzip.compress(RECORD), "not text"),
    "a database": (b"SQLite format 3\0", "begins 'SQLite format 3"),
    "two BOMs": (codecs.BOM_UTF8 * 2 + RECORD, "ufeff"),
    "not a number": (LABEL + b'"events":[NaN]}', "out of range"),
    "an endless number": (LABEL + b'"events":[1e999]}', "out of range"),
    "half a character": (LABEL + b'"events":["\\ud800"]}', "lone surrogate"),
    "newer": (b'{"format": "ciub-record", "formatVersion": 2}', "format version 2"),
    "no events": (RECORD[: RECORD.index(b',"events"')] + b"}", "missing required field `events`"),
    "deep": (b"[" * 1_000_000, "nested too deeply"),
    "deep inside": (LABEL + b'"events":' + b"[" * 10**5 + b"]" * 10**5 + b"}", "nested too deeply"),
    "a long number": (LABEL + b'"events":[' + b"9" * 10_000 + b"]}", "out of range"),
    "ambiguous": (RECORD.replace(b'"face":', b'"face":"6","face":', 1), "two members named 'face'"),
}


@pytest.mark.parametrize("how", SAVED)
def test_a_record_verifies_the_same_however_it_was_saved(how):
    assert SAVED[how] != RECORD
    verdict = verify_record(SAVED[how])
    assert (verdict, verdict.outcome) == (verify_record(RECORD), Outcome.VALID)


@pytest.mark.parametrize("what", UNREADABLE)
def test_an_unreadable_file_is_told_why(what):
    raw, why = UNREADABLE[what]
    verdict = verify_record(raw)
    assert verdict.outcome is Outcome.UNREADABLE
    assert why in verdict.message


def test_a_record_is_called_truncated_wherever_it_is_cut():
    for whole in (RECORD, SAVED["sorted and escaped"]):
        for length in range(1, len(whole)):
            assert "is truncated" in verify_record(whole[:length]).message, length


def test_the_limits():
    assert "limit of 64 MiB" in verify_record(bytes(MAX_RECORD_BYTES + 1)).message
    crowded = LABEL + b'"events":[' + b"{}," * MAX_RECORD_VALUES + b"{}]}"
    assert "more than 4,000,000 values" in verify_record(crowded).message


@settings(max_examples=500)
@given(
    st.randoms(use_true_random=True),
    st.integers(0, 20),
    st.binary(max_size=4) | st.sampled_from([b'"', b"\\ud800", b"e999", b"{", b"]", b"\0", b"NaN"]),
)
def test_damaged_bytes_get_a_verdict_and_pass_only_if_they_mean_the_same(random, length, junk):
    start = random.randrange(len(RECORD))
    damaged = RECORD[:start] + junk + RECORD[start + length :]
    verdict = verify_record(damaged)
    assert verdict.message.isprintable()
    if verdict.outcome in (Outcome.VALID, Outcome.UNFINISHED):
        assert json.loads(damaged) == json.loads(RECORD)
