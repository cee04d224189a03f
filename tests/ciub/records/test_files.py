import gzip
import json

import pytest

from ciub.records.files import only_record_in, records_in
from domain.record.reader import UnreadableRecord
from tests.support.records import record_of
from tests.support.table import resigned_tables

RECORDS = [json.loads(record_of(table)) for table in resigned_tables(3)]
LINES = [{"cursor": "x", "record": record} for record in RECORDS]
TEXT = "".join(f"{json.dumps(line)}\n" for line in LINES)
SAVED = {
    "plain": TEXT.encode(),
    "without the last newline": TEXT.strip().encode(),
    "with blank lines and CRLF": f"\n{TEXT}".replace("\n", "\r\n\r\n").encode("utf-8-sig"),
    "by PowerShell": TEXT.encode("utf-16"),
    "gzipped in parts": b"".join(gzip.compress(line) for line in TEXT.encode().splitlines(True)),
    "indented": "\n".join(json.dumps(line, indent=2) for line in LINES).encode(),
    "bare records": "\n".join(map(json.dumps, RECORDS)).encode(),
}


@pytest.fixture
def saved(tmp_path):
    def save(data):
        (tmp_path / "file").write_bytes(data)
        return str(tmp_path / "file")

    return save


@pytest.mark.parametrize("how", SAVED)
def test_an_export_gives_its_records_however_it_was_saved(saved, how, monkeypatch):
    monkeypatch.setattr("ciub.records.files._CHUNK", 7001)
    assert [json.loads(found.record) for found in records_in(saved(SAVED[how]))] == RECORDS


def test_one_record_may_be_gzipped_or_a_line_of_an_export(saved):
    for data in (
        gzip.compress(json.dumps(RECORDS[0], indent=0).encode()),
        json.dumps(LINES[0]).encode(),
    ):
        assert json.loads(only_record_in(saved(data))) == RECORDS[0]


@pytest.mark.parametrize(
    ("data", "why"),
    [
        (TEXT.encode(), "several matches"),
        (gzip.compress(TEXT.encode())[:-30], "truncated"),
        (b"\x1f\x8b" + TEXT.encode(), "gzip data is damaged"),
        (gzip.compress(b'{"cursor": "' + b"x" * 2**22), "larger than the limit"),
    ],
    ids=["several", "cut off", "damaged", "endless"],
)
def test_a_bad_file_is_refused_with_the_reason(saved, data, why, monkeypatch):
    monkeypatch.setattr("ciub.records.files.MAX_RECORD_BYTES", 2**21)
    with pytest.raises(UnreadableRecord, match=why):
        only_record_in(saved(data))
