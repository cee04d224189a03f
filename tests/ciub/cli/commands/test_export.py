import json
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest
from click.testing import CliRunner

from ciub.cli.commands.export import export
from tests.support.records import cancelled_table, finished_table, record_of
from tests.support.servers import run_ciub
from tests.support.services import free_port
from tests.support.stored import save

NO_MATCH = "00000000-0000-4000-8000-00000000dead"


def run(*arguments, **more):
    return CliRunner().invoke(export, arguments, catch_exceptions=False, **more)


def test_from_the_configured_database_in_plain_ascii(store, database_url):
    table = cancelled_table()
    save(store, table, finished_table())
    result = run(f" {table.id.upper()} ", env={"CIUB_DATABASE_URL": database_url})
    assert json.loads(result.stdout) == json.loads(record_of(table))
    assert result.stdout.isascii() and not record_of(table).isascii()
    assert "there is no match" in run(NO_MATCH, "--database", database_url).stderr


def test_from_a_server_however_its_address_is_written(sqlite_server):
    table, url = finished_table(), sqlite_server.url
    save(sqlite_server.services.store, table)
    for address in (url, f"{url}/", f"{url}/graphql", url.removeprefix("http://")):
        assert run(table.id, "--server", address).stdout_bytes == record_of(table) + b"\n"
    assert "the server has no match" in run(NO_MATCH, "--server", url).stderr


@pytest.mark.parametrize(
    ("sent", "why"),
    [(b"<html>Log in</html>", "sent no record"), (record_of(finished_table()), "another match")],
    ids=["a page", "another match"],
)
def test_a_server_that_sends_something_else(tmp_path, sent, why):
    folder = tmp_path / "matches" / NO_MATCH
    folder.mkdir(parents=True)
    (folder / "record.json").write_bytes(sent)
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)) as web:
        threading.Thread(target=web.handle_request, daemon=True).start()
        result = run(NO_MATCH, "--server", f"127.0.0.1:{web.server_port}")
    assert (result.exit_code, result.stdout, why in result.stderr) == (2, "", True)


def test_a_server_that_is_down_and_an_id_that_is_none():
    assert "cannot reach" in run(NO_MATCH, "--server", f"127.0.0.1:{free_port()}").stderr
    assert "is not a match's id" in run("../../healthz").stderr


def test_a_missing_database_is_one_line_and_is_not_created(tmp_path):
    result = run_ciub("export", NO_MATCH, cwd=tmp_path)
    assert (result.returncode, result.stdout) == (1, "")
    assert result.stderr == f"ciub: there is no database at {tmp_path / 'ciub.db'}\n"
    assert list(tmp_path.iterdir()) == []
