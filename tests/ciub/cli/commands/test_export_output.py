import errno
import gzip
import os

import pytest
from click.testing import CliRunner

from ciub.cli.commands.export import export
from ciub.records.all_results import all_records
from infra.cursors import result_cursor
from infra.store import open_store
from tests.support.stored import save
from tests.support.table import resigned_tables

FIRST, SECOND = resigned_tables(2)


@pytest.fixture
def run(sqlite_url):
    with open_store(sqlite_url) as store:
        save(store, FIRST, SECOND)
    return lambda *arguments: CliRunner().invoke(
        export, [*map(str, arguments), "--database", sqlite_url], catch_exceptions=False
    )


@pytest.fixture
def file(tmp_path):
    (tmp_path / "exports").mkdir()
    (file := tmp_path / "exports" / "matches").write_text("earlier")
    return file


@pytest.mark.parametrize("what", [FIRST.id, "--all"], ids=["one", "all"])
def test_the_file_holds_what_would_be_printed(run, file, what):
    printed, written = run(what), run(what, "--output", file)
    assert (written.exit_code, written.stdout, written.stderr) == (0, "", printed.stderr)
    assert file.read_bytes() == printed.stdout_bytes == run(what, "--output", "-").stdout_bytes
    run(what, "--output", packed := file.with_suffix(".gz"))
    assert gzip.decompress(packed.read_bytes()) == printed.stdout_bytes


def test_a_link_and_the_permissions_stay(run, file, tmp_path):
    file.chmod(0o600)
    (link := tmp_path / "link").symlink_to(file)
    run("--all", "--output", link)
    assert link.is_symlink() and file.stat().st_mode & 0o777 == 0o600
    assert file.read_bytes() == run("--all").stdout_bytes


@pytest.mark.parametrize(
    ("failure", "said"),
    [(KeyboardInterrupt(), "Aborted"), (OSError(errno.ENOSPC, "No space"), "No space")],
)
def test_an_export_that_fails_halfway_changes_nothing(run, file, monkeypatch, failure, said):
    def failing(*source):
        yield from all_records(*source)
        raise failure

    monkeypatch.setattr("ciub.cli.commands.export.all_records", failing)
    result = run("--all", "--output", file)
    assert result.exit_code == 1 and said in result.stderr
    assert (list(file.parent.iterdir()), file.read_text()) == ([file], "earlier")


def test_later_matches_go_to_a_new_file_only(run, file):
    later = "--all", "--after", result_cursor(FIRST.id), "--output"
    refused = run(*later, file)
    assert refused.exit_code == 2 and "name a new file" in refused.stderr
    assert file.read_text() == "earlier"
    run(*later, new := file.with_name("new"))
    assert new.read_text().splitlines() == run("--all").stdout.splitlines()[1:]


def test_a_place_that_takes_no_file_is_named(run, tmp_path):
    os.mkfifo(tmp_path / "pipe")
    for flags, why in (
        ([tmp_path / "missing" / "file"], "No such file or directory"),
        ([tmp_path], "is a directory"),
        ([tmp_path / "pipe"], "not a regular file"),
        ([tmp_path / "file", "--parquet", tmp_path], "either --output or --parquet"),
    ):
        result = run("--all", "--output", *flags)
        assert result.exit_code != 0 and why in result.stderr
