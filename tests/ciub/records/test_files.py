import gzip
import json
import re

import pytest

from ciub.records.files import only_record_in, records_in
from domain.record.reader import UnreadableRecord, read_record
from tests.support.records import record_of
from tests.support.servers import run_ciub
from tests.support.table import resigned_tables

RECORDS = [json.loads(record_of(table)) for table in resigned_tables(3)]
READ = [read_record(json.dumps(record).encode()) for record in RECORDS]
LINES = [{"cursor": "x", "record": record} for record in RECORDS]
TEXT = "".join(f"{json.dumps(line)}\n" for line in LINES)
SAVED = {
    "plain": TEXT.encode(),
    "without the last newline": TEXT.strip().encode(),
    "with blank lines and CRLF": f"\n{TEXT}".replace("\n", "\r\n\r\n").encode("utf-8-sig"),
    "with CR": TEXT.replace("\n", "\r").encode(),
    "with spaces at the ends": TEXT.replace("\n", " \t\n ").encode(),
    "joined from files with BOMs": b"".join(s.encode("utf-8-sig") for s in TEXT.splitlines(True)),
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
    assert [read_record(found.record) for found in records_in(saved(SAVED[how]))] == READ


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("chunk", [1, 1000])
def test_each_of_several_records_has_the_line_that_it_begins_on(saved, newline, chunk, monkeypatch):
    monkeypatch.setattr("ciub.records.files._CHUNK", chunk)
    data = '\n{"a": "} {"}\n\n{\n"b": [\n{}\n,\n{}\n]\n}\n{}\nnote\n'.replace(
        "\n", newline
    ).encode()
    assert [found.line for found in records_in(saved(data))] == [2, 4, 11, 12]
    assert [found.line for found in records_in(saved(f"{newline}{{}}{newline}".encode()))] == [None]


def test_one_record_may_be_gzipped_or_a_line_of_an_export(saved):
    for data in (
        gzip.compress(json.dumps(RECORDS[0], indent=0).encode()),
        json.dumps(LINES[0]).encode(),
        json.dumps(LINES[0], indent=2).encode("utf-16"),
    ):
        assert read_record(only_record_in(saved(data))) == READ[0]


@pytest.mark.parametrize(
    ("data", "why"),
    [
        (TEXT.encode(), "several matches"),
        (gzip.compress(TEXT.encode())[:-30], "truncated"),
        (b"\x1f\x8b" + TEXT.encode(), "gzip data is damaged"),
        (gzip.compress(b'{"cursor": "' + b"x" * 2**22), "larger than the limit"),
        (json.dumps(LINES, indent=2).encode(), "is a JSON array"),
        (TEXT.encode("utf-16"), "one a line, in UTF-8"),
        (TEXT.encode("utf-16") * 200, "one a line, in UTF-8"),
        (json.dumps(RECORDS[0], indent=2).replace("},", "}", 1).encode(), "Expecting ','"),
    ],
    ids=["several", "cut off", "damaged", "endless", "jq -s", "UTF-16", "long UTF-16", "no comma"],
)
def test_a_bad_file_is_refused_with_the_reason(saved, data, why, monkeypatch):
    monkeypatch.setattr("ciub.records.files.MAX_RECORD_BYTES", 2**21)
    with pytest.raises(UnreadableRecord, match=why):
        read_record(only_record_in(saved(data)))


@pytest.mark.parametrize("line", [b"\n", b"{}\n", b"}\n\n\nx"])
def test_a_gzip_of_next_to_nothing_is_soon_refused(line, tmp_path):
    (file := tmp_path / "bomb.gz").write_bytes(gzip.compress(line * 2**22) * 200)
    result = run_ciub("verify", file)
    assert result.returncode == 2 and len(result.stdout.splitlines()) < 200
    assert re.search("100 times its size|the rest is not read", result.stdout.splitlines()[-1])
