import gzip
import json

import httpx
import pytest
from starlette.requests import Request

from api.limits.limits import Limits
from api.routes import record_stream
from api.routes.compression import Compression
from infra.concurrency.clients import CLIENT
from infra.cursors import result_cursor
from tests.support import damage
from tests.support.play import await_counted
from tests.support.records import cancelled_table, finished_table, record_of
from tests.support.stored import save
from tests.support.table import Table, resigned_tables


def lines(server, **parameters):
    answer = httpx.get(f"{server.url}/records.ndjson", params=parameters)
    assert (answer.status_code, answer.headers["content-type"]) == (200, "application/x-ndjson")
    return [json.loads(line) for line in answer.content.splitlines()]


def ids(lines):
    return [line["record"]["matchId"] for line in lines]


def test_the_stream_has_the_results_in_order_and_resumes(server, monkeypatch):
    monkeypatch.setattr(record_stream, "PART_BYTES", 10_000)
    assert lines(server) == []
    tables = [*resigned_tables(4), finished_table()][::-1]
    save(server.services.store, cancelled_table(), *tables, Table.started(99))
    await_counted(server.anonymous(), tables[-1].id)
    results = server.anonymous().query("{ results { nodes { cursor } } }")["results"]["nodes"]
    everything = lines(server)
    assert everything == [
        {**result, "record": json.loads(record_of(table))}
        for result, table in zip(results, tables, strict=True)
    ]
    assert lines(server, after=everything[0]["cursor"], first=3) == everything[1:4]
    assert lines(server, after=everything[-1]["cursor"]) == []


def test_a_damaged_match_is_left_out_and_spoils_no_line(server, database_url):
    cut, holed, indented, sound = tables = resigned_tables(4)
    save(server.services.store, *tables)
    assert len(lines(server)) == 4
    damage.truncate(database_url, cut.id, 3)
    damage.delete(database_url, holed.id, 3)
    state = json.dumps(json.loads(record_of(indented))["events"][2], indent=1).encode()
    change = f"UPDATE events SET state = :state {damage.AT}"
    damage.run_sql(database_url, change, state=state, id=indented.id, version=3)
    assert ids(lines(server, first=1)) == [indented.id]
    assert ids(lines(server, after=result_cursor(cut.id))) == [indented.id, sound.id]


@pytest.mark.parametrize(
    ("accepted", "is_packed"),
    [("gzip", True), ("br, GZIP;q=0.5", True), ("*", True), ("gzip;q=0.0, *", False), ("", False)],
)
def test_compression_is_on_request(accepted, is_packed):
    request = Request({"type": "http", "headers": [(b"accept-encoding", accepted.encode())]})
    compression = Compression(request)
    packed = compression.pack(b"one", is_last=False) + compression.pack(b"two", is_last=True)
    assert (gzip.decompress(packed) if is_packed else packed) == b"onetwo"
    assert ("Content-Encoding" in compression.headers) == is_packed


def test_an_ended_record_can_be_cached_and_a_live_one_cannot(sqlite_server):
    table, live = finished_table(), Table.started(99)
    save(sqlite_server.services.store, table, live)
    url = f"{sqlite_server.url}/matches/{table.id}/record.json"
    plain, packed = httpx.get(url, headers={"accept-encoding": "identity"}), httpx.get(url)
    assert plain.content == packed.content == record_of(table)
    assert packed.num_bytes_downloaded < plain.num_bytes_downloaded / 3
    stream = httpx.get(f"{sqlite_server.url}/records.ndjson")
    assert stream.num_bytes_downloaded < plain.num_bytes_downloaded / 3
    assert (
        "max-age" in plain.headers["cache-control"] and "Accept-Encoding" in plain.headers["vary"]
    )

    etag = plain.headers["etag"]
    again = httpx.get(url, headers={"if-none-match": f'"other", {etag}'})
    assert (again.status_code, again.content, again.headers["etag"]) == (304, b"", etag)
    assert httpx.get(url, headers={"if-none-match": '"other"'}).status_code == 200
    headers = sqlite_server.get(f"/matches/{live.id}/record.json").headers
    assert (headers["cache-control"], headers.get("etag")) == ("no-store", None)


def test_bad_parameters_are_named(sqlite_server):
    for query, why in [
        ("after=nonsense", "is not a cursor"),
        (f"after={result_cursor(finished_table().id)}", "has no result with that cursor"),
        ("first=1001", "from 1 to 1000"),
        ("first=%C2%B2", "from 1 to 1000"),
    ]:
        answer = sqlite_server.get(f"/records.ndjson?{query}")
        assert (answer.status_code, why in answer.text) == (400, True)


def test_the_stream_pays_for_its_work_and_ends_at_a_line_when_the_server_drains(
    sqlite_url, serve, monkeypatch
):
    monkeypatch.setattr(record_stream, "PART_BYTES", 1)
    server, waits = serve(sqlite_url, limits=Limits()), []
    save(server.services.store, *resigned_tables(4))

    async def keep_to_the_rate():
        waits.append(CLIENT.get().address)
        server.services.play.pending_moves.begin_draining()

    monkeypatch.setattr(record_stream, "keep_to_the_rate", keep_to_the_rate)
    assert (len(lines(server)), waits) == (2, ["127.0.0.1"])
