import asyncio
import os
import sqlite3
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from sqlalchemy import inspect

from infra.database.database import Database
from infra.database.url import parse_database_url
from infra.errors import SetupError
from infra.event_log import EventRow
from infra.store import open_store
from tests.support.services import free_port


def refusal(url):
    with pytest.raises(SetupError) as caught, open_store(url):
        pass
    assert "\n" not in str(caught.value)
    return str(caught.value)


def run_sql(url, *statements):
    with closing(Database(url)) as database, database.writing() as connection:
        for statement in statements:
            connection.exec_driver_sql(statement)
        return sorted(inspect(connection).get_table_names())


def test_stores_opened_together_on_an_empty_database_all_work(database_url):
    def open_and_append(number):
        with open_store(database_url) as store:
            store.log.append([EventRow(str(number), 1, "type", b"{}")])

    with ThreadPoolExecutor(4) as threads:
        list(threads.map(open_and_append, range(4)))
    with open_store(database_url) as store:
        assert len(store.log.tail_rows(0, 10)) == 4


def test_a_database_from_a_newer_release_is_refused(store, database_url):
    run_sql(database_url, "UPDATE alembic_version SET version_num = '9999'")
    assert "format 9999, from a newer release" in refusal(database_url)


@pytest.mark.parametrize("revision", [None, "0001", "ae1027a6acf"])
def test_another_programs_database_is_refused_and_left_alone(database_url, revision):
    tables = run_sql(database_url, "CREATE TABLE invoices (id integer)")
    if revision:
        versions = f"CREATE TABLE alembic_version AS SELECT '{revision}' AS version_num"
        tables = run_sql(database_url, versions)
    assert "another program, with tables such as 'invoices'" in refusal(database_url)
    assert run_sql(database_url) == tables


def test_another_programs_file_keeps_its_bytes(tmp_path):
    path = tmp_path / "other.db"
    with closing(sqlite3.connect(path)) as other:
        other.execute("CREATE TABLE invoices (id integer)")
    before = path.read_bytes()
    refusal(f"sqlite:///{path}")
    assert path.read_bytes() == before


def test_a_file_that_cannot_be_a_database_is_refused_with_the_cause(tmp_path):
    (tmp_path / "notes.txt").write_text("a shopping list\n" * 100)
    assert "not a database" in refusal(f"sqlite:///{tmp_path}/notes.txt")
    assert "that is a folder" in refusal(f"sqlite:///{tmp_path}")
    assert f"no folder {tmp_path}/absent" in refusal(f"sqlite:///{tmp_path}/absent/ciub.db")


def test_a_file_that_is_not_writable_is_refused(tmp_path, monkeypatch):
    path = tmp_path / "ciub.db"
    path.touch(0o444)
    if os.geteuid() == 0:  # root may write anything
        monkeypatch.setattr(os, "access", lambda file, _: file.stat().st_mode & 0o200)
    assert f"{path} is not writable" in refusal(f"sqlite:///{path}")


def test_an_unreachable_server_is_named_without_its_password():
    message = refusal(f"postgresql://ciub:hunter2@127.0.0.1:{free_port()}/ciub?password=hunter2")
    assert "127.0.0.1" in message and "refused" in message and "hunter2" not in message


def test_a_missing_database_or_a_wrong_encoding_is_named(postgres):
    assert '"absent" does not exist' in refusal(postgres.url("absent"))
    postgres.sql("CREATE DATABASE latin TEMPLATE template0 ENCODING 'LATIN1' LOCALE 'C'")
    assert "LATIN1" in refusal(postgres.url("latin"))


def test_a_missing_driver_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "psycopg", None)
    assert "[postgres]" in refusal("postgresql://127.0.0.1/ciub")


@pytest.mark.parametrize(
    ("url", "cause"),
    [
        ("ciub.db", "cannot be read"),
        ("postgresql://ciub:hunter2/ciub", "cannot be read"),
        ("postgresql://ciub:a@hunter2@127.0.0.1/ciub", "%40"),
        ("postgresql://ciub:hunter2@127.0.0.1/ciub?port=x", "cannot be read"),
        ("mysql://ciub:hunter2@127.0.0.1/ciub", "names mysql"),
        ("sqlite://ciub.db", "three slashes"),
        ("sqlite://data/ciub.db", "three slashes"),
        ("sqlite:///:memory:", "must name a file"),
    ],
)
def test_a_bad_url_is_explained_and_not_repeated(url, cause):
    assert cause in refusal(url) and "hunter2" not in refusal(url)


@pytest.mark.parametrize("scheme", ["postgres", " PostgreSQL", "postgresql+psycopg2"])
def test_the_usual_spellings_of_postgresql_are_one(scheme):
    assert parse_database_url(f"{scheme}://a:b@c/d\n") == parse_database_url("postgresql://a:b@c/d")


def test_closing_lets_a_read_that_has_begun_finish(database_url):
    has_begun, found = threading.Event(), []

    async def close_during_a_read():
        with open_store(database_url) as (database, log):
            log.append([EventRow("a", 1, "type", b"{}")])

            def read_slowly():
                has_begun.set()
                time.sleep(0.2)
                found.extend(log.rows("a"))

            reading = asyncio.create_task(database.in_reader(read_slowly))
            await asyncio.to_thread(has_begun.wait)
            reading.cancel()

    asyncio.run(close_during_a_read())
    assert [row.version for row in found] == [1]
