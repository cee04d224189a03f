"""The ways to back up and restore that docs/deployment.md gives."""

import shutil
import subprocess

import pytest
from click.testing import CliRunner

from ciub.cli.commands.backup import backup
from ciub.cli.commands.copy import copy
from ciub.cli.commands.migrate import migrate
from infra.errors import SetupError
from tests.support.installations import Installation, log_ids


def run(command, url, *arguments):
    arguments = ["--database", url, *map(str, arguments)]
    return CliRunner().invoke(command, arguments, catch_exceptions=False)


def test_sqlite_is_backed_up_while_it_is_served(sqlite_server, serve, tmp_path):
    installation = Installation(sqlite_server)
    (folder := tmp_path / "backups").mkdir()

    assert run(backup, sqlite_server.database_url, folder / "monday.db").exit_code == 0

    installation.ada.must("createMatch")
    assert [(file.name, file.stat().st_mode & 0o777) for file in folder.iterdir()] == [
        ("monday.db", 0o600)
    ]
    restored = shutil.copy(folder / "monday.db", tmp_path / "restored.db")
    installation.check_at(first := serve(f"sqlite:///{restored}"), losses=1)
    assert log_ids(serve(first.database_url)) == log_ids(first)

    again = shutil.copy(folder / "monday.db", tmp_path / "again.db")
    assert run(copy, f"sqlite:///{again}", "--to", f"sqlite:///{tmp_path}/copy.db").exit_code == 0
    original, after = log_ids(serve(f"sqlite:///{tmp_path}/copy.db"))
    assert original == log_ids(first)[0] and after not in log_ids(first)


def test_postgresql_is_dumped_while_it_is_served(postgres, postgres_url, serve, tmp_path):
    installation = Installation(serve(postgres_url))
    dump, restored = tmp_path / "monday.dump", postgres.new_database()

    for program, *arguments in (
        ["pg_dump", "--format=custom", "--file", dump, postgres_url],
        ["pg_restore", "--single-transaction", "--no-owner", "--dbname", restored, dump],
    ):
        subprocess.run([postgres.programs / program, *arguments], check=True)

    installation.check_at(serve(restored), losses=1)
    assert [len(log_ids(serve(url))) for url in (restored, postgres_url)] == [2, 1]


def test_a_backup_overwrites_nothing_and_leaves_nothing_half_made(sqlite_url, tmp_path):
    def refused(cause, url, file):
        before = {path: path.read_bytes() for path in tmp_path.iterdir()}
        with pytest.raises(SetupError, match=cause):
            run(backup, url, tmp_path / file)
        assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before

    refused("there is no database", sqlite_url, "new.db")
    assert "is up to date" in run(migrate, sqlite_url).output
    refused("exists already", sqlite_url, "ciub.db")
    refused("No such file or directory", sqlite_url, "absent/new.db")
    refused("pg_dump", "postgresql://127.0.0.1/ciub", "new.db")
    (tmp_path / "ciub.db").write_text("a shopping list\n" * 100)
    refused("not a database", sqlite_url, "new.db")
