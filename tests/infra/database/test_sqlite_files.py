"""Who can read SQLite's files, what stays in them, and who may write at a time."""

import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest
from joserfc.jwk import OKPKey

from api.usecases.permissions import OPERATOR
from api.usecases.signing_keys import rotate_key
from infra.errors import StorageUnavailable
from infra.store import open_store
from tests.support.accounts import done
from tests.support.damage import run_sql
from tests.support.waiting import eventually

HOLDING = """
import sys
from infra.database.database import Database
with Database(sys.argv[1]).write_lock():
    print("held", flush=True)
    input()
"""


def all_bytes(folder):
    """Read in another process: closing a file here would drop the server's locks on it."""
    return subprocess.check_output(["cat", *folder.glob("ciub.db*")])


def modes(folder):
    return {path.name: path.stat().st_mode & 0o777 for path in folder.iterdir()}


def private_key(url):
    return run_sql(url, "SELECT max(private_key) FROM signing_keys")[0][0]


def test_only_the_owner_can_read_new_files_and_existing_ones(sqlite_url, tmp_path):
    closed = dict.fromkeys(("ciub.db", "ciub.db-wal", "ciub.db-shm", "ciub.db-lock"), 0o600)
    with open_store(sqlite_url):
        assert modes(tmp_path) == closed
        for name in ("ciub.db", "ciub.db-wal", "ciub.db-shm"):
            (tmp_path / name).chmod(0o644)
        with open_store(sqlite_url):
            assert modes(tmp_path) == closed


@pytest.mark.system
def test_a_writer_waits_for_another_process_and_not_for_a_dead_one(sqlite_url, monkeypatch):
    monkeypatch.setattr("infra.database.sqlite_files.WAIT_SECONDS", 0.2)
    command, pipe = [sys.executable, "-c", HOLDING, sqlite_url], subprocess.PIPE
    with (
        open_store(sqlite_url) as store,
        subprocess.Popen(command, stdin=pipe, stdout=pipe) as other,
    ):
        assert other.stdout.readline() == b"held\n"
        with pytest.raises(StorageUnavailable, match="locked"):
            store.log.try_writing()
        other.kill()
        other.wait()
        store.log.try_writing()


def test_a_rotated_key_leaves_every_file(sqlite_server, tmp_path):
    old = private_key(sqlite_server.database_url).encode()
    assert old in all_bytes(tmp_path)
    sqlite_server.call(rotate_key(sqlite_server.services, OPERATOR))
    assert old not in all_bytes(tmp_path)


def test_a_key_file_ends_the_databases_key_beside_a_replica_without_it(
    database_url, serve, tmp_path
):
    earlier = serve(database_url)
    old = private_key(database_url).encode()
    serve(database_url, signing_key=OKPKey.generate_key("Ed25519"))
    assert earlier.anonymous().query("{ checkpoint { signed } }")["checkpoint"]["signed"]
    assert private_key(database_url) is None
    assert len(earlier.get("/.well-known/jwks.json").json()["keys"]) == 2
    if database_url.startswith("sqlite"):
        assert old not in all_bytes(tmp_path)


def test_an_erasure_is_finished_once_a_long_reader_has_gone(quick_sweeps, sqlite_server, tmp_path):
    leaver = sqlite_server.register("Wilhelmina Quux")
    with closing(sqlite3.connect(tmp_path / "ciub.db")) as reader:
        reader.execute("BEGIN")
        reader.execute("SELECT * FROM accounts").fetchall()
        done(leaver, "deleteAccount")
        assert b"Quux" in all_bytes(tmp_path)
    eventually(lambda: b"Quux" not in all_bytes(tmp_path))
