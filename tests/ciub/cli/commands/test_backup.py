"""The ways to back up and restore that docs/deployment.md gives."""

import gzip
import os
import pty
import shutil
import subprocess
import termios

import pytest
from click.testing import CliRunner

from ciub.cli.commands.backup import backup
from ciub.cli.commands.copy import copy
from ciub.cli.commands.migrate import migrate
from infra.errors import SetupError
from tests.golden.make import GOLDEN
from tests.support import damage
from tests.support.installations import Installation, log_ids
from tests.support.servers import CIUB, environment, run_ciub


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

    command = [postgres.programs / "pg_dump", "--format=custom", "--file", dump, postgres_url]
    subprocess.run(command, check=True)
    path = f"{postgres.programs}:{os.defpath}"
    ran = [run_ciub("restore", dump, "--database", restored, PATH=path) for _ in range(2)]

    assert ran[0].returncode == 0 and "Matches: 1 valid" in ran[0].stdout, ran[0].stderr
    assert ran[1].returncode == 1 and "not empty" in ran[1].stderr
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
    (tmp_path / "ciub.db").write_text("a shopping list\n" * 100)
    refused("not a database", sqlite_url, "new.db")


@pytest.mark.parametrize("to", ["sqlite", "postgres"])
def test_a_compressed_backup_of_either_kind_is_restored_to_either(
    server, to, postgres, serve, tmp_path
):
    installation, file = Installation(server), tmp_path / "monday.db.gz"
    target = f"sqlite:///{tmp_path}/new.db" if to == "sqlite" else postgres.new_database()

    assert run_ciub("backup", file, "--database", server.database_url).returncode == 0
    restored = run_ciub("restore", file, "--database", target)

    assert gzip.decompress(file.read_bytes()).startswith(b"SQLite")
    assert file.stat().st_mode & 0o777 == 0o600
    assert (restored.returncode, restored.stderr) == (0, "") and "1 valid" in restored.stdout
    assert run_ciub("restore", file, "--database", target).returncode == 1
    installation.check_at(serve(target), losses=1)


def test_a_bad_backup_is_named_and_leaves_nothing(sqlite_server, tmp_path):
    over = Installation(sqlite_server).over
    (folder := tmp_path / "backups").mkdir()
    good, bad, target = folder / "good.gz", folder / "bad.gz", f"sqlite:///{folder}/new.db"
    run_ciub("backup", good, "--database", sqlite_server.database_url)
    whole = gzip.decompress(good.read_bytes())
    for content, cause in [
        (good.read_bytes()[:-2000], "ended before"),
        (gzip.compress(whole[: len(whole) // 2]), "malformed"),
        (b"a shopping list\n" * 100, "not a database"),
        (b"", "it is empty"),
    ]:
        bad.write_bytes(content)
        refused = run_ciub("restore", bad, "--database", target)
        assert refused.returncode == 1 and cause in refused.stderr
        assert sorted(folder.iterdir()) == [bad, good]

    bad.write_bytes(whole)
    damage.truncate(f"sqlite:///{bad}", over.id, 3)
    flawed = run_ciub("restore", bad, "--database", target)
    assert flawed.returncode == 1 and over.id in flawed.stdout


def test_long_commands_show_their_progress_only_on_a_terminal(sqlite_server, tmp_path):
    Installation(sqlite_server)
    for number, command in enumerate(
        ["rebuild", "audit", "copy --to sqlite:///copy{}.db", "backup {}.gz"]
    ):
        flags = "--database", sqlite_server.database_url
        assert run_ciub(*command.format(number).split(), *flags, cwd=tmp_path).stderr == ""
        reading, terminal = pty.openpty()
        termios.tcsetwinsize(terminal, (24, 80))
        arguments = [*CIUB, *command.format(f"{number}b").split(), *flags]
        subprocess.run(arguments, stderr=terminal, cwd=tmp_path, env=environment(), check=True)
        os.close(terminal)
        assert b"%|" in os.read(reading, 10_000), command
        os.close(reading)


def test_a_releases_database_is_restored_and_auditors_are_told(serve, tmp_path):
    url = f"sqlite:///{tmp_path}/new.db"
    restored = run_ciub("restore", GOLDEN / "1.1" / "database.sqlite", "--database", url)
    assert restored.returncode == 0, restored.stdout + restored.stderr
    assert len(log_ids(serve(url, work=False))) == 2
