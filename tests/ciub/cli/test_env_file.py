import os
from unittest import mock

import pytest

from ciub.cli import ciub
from ciub.cli.commands.serve import serve
from ciub.cli.env_file import read_env_file
from infra.errors import SetupError
from tests.support.servers import run_ciub
from tests.support.wire import post

TEXT = r"""# ciúb's settings

export PLAIN = one two  # a comment
EMPTY= # nothing
DOLLARS="${HOME} $PLAIN #1"
BARE=C:\new\table.db
DOUBLE="C:\\new\\ciúb\\"
SINGLE='\\\\host\share\\'
ESCAPED="say \"a\"\tb"
	HASH=a#b=c"""
VARIABLES = {
    "PLAIN": "one two",
    "EMPTY": "",
    "DOLLARS": "${HOME} $PLAIN #1",
    "BARE": r"C:\new\table.db",
    "DOUBLE": "C:\\new\\ciúb\\",
    "SINGLE": "\\\\host\\share\\",
    "ESCAPED": 'say "a"\tb',
    "HASH": "a#b=c",
}


@pytest.fixture
def file(tmp_path):
    return tmp_path / ".env"


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_a_file_is_read_however_it_was_saved(encoding, newline, file):
    file.write_bytes(TEXT.replace("\n", newline).encode(encoding))
    assert read_env_file(file) == VARIABLES


@pytest.mark.parametrize(
    "line",
    [
        b"hunter2",
        b"=hunter2",
        b"PGPASSWORD: hunter2",
        b'PGPASSWORD="hunter2',
        b"PGPASSWORD='hunter'2",
        b"set PGPASSWORD=hunter2",
        b"$env:PGPASSWORD = 'hunter2'",
        b"postgresql://ciub:hunter2@db/ciub?sslmode=require",
        rb'PGPASSWORD="hunter2\"',
    ],
)
def test_a_malformed_line_is_named_by_its_number_alone(line, file):
    file.write_bytes(b"# ci\xc3\xbab\r\nA=1\r\n\r\n  \r\n" + line + b"\r\nB=2\r\n")
    with pytest.raises(SetupError, match=r"\.env, line 5: ") as error:
        read_env_file(file)
    assert "hunter" not in str(error.value)


@pytest.mark.parametrize(
    "data",
    [
        TEXT.encode("utf-16"),
        b"A=1\n" + "B=2\n".encode("utf-16-le"),  # PowerShell's >> does this
        b"PGPASSWORD=hunter\xfa",
        b"# ci\xfab\nA=1",
    ],
    ids=["UTF-16", "two encodings", "a Latin-1 value", "a Latin-1 comment"],
)
def test_a_file_in_another_encoding_is_refused(data, file):
    file.write_bytes(data)
    with pytest.raises(SetupError) as error:
        read_env_file(file)
    assert str(error.value) == f"{file} is not UTF-8 text; save it as that"


def test_a_missing_file_gets_one_line_and_leaves_no_database(tmp_path):
    done = run_ciub("migrate", "--env-file", ".env", cwd=tmp_path)
    assert done.returncode == 1
    assert done.stderr == "ciub: .env cannot be read: No such file or directory\n"
    assert not list(tmp_path.iterdir())


def test_a_flag_beats_the_environment_which_beats_the_last_file(file, tmp_path):
    file.write_text("CIUB_PORT=1\nCIUB_HOST=file\nCIUB_LOG_LEVEL=debug\nCIUB_WORK=on\n")
    (tmp_path / "later").write_text("CIUB_WORK=off\n")
    flags = ["--port", "3", "--env-file", str(file), "--env-file", str(tmp_path / "later")]
    settings = {"CIUB_PORT": "2", "CIUB_HOST": "environment", "CIUB_LOG_LEVEL": " "}
    with mock.patch.dict(os.environ, settings, clear=True):
        values = serve.make_context("serve", flags).params
    expected = {"port": 3, "host": "environment", "log_level": "debug", "work": False}
    assert values.items() >= expected.items()


def test_every_command_that_has_settings_takes_a_file():
    for name in ciub.list_commands(None):
        options = ciub.get_command(None, name).params
        has_settings = any(option.envvar for option in options)
        assert has_settings == any("--env-file" in option.opts for option in options), name


def test_it_reaches_the_limits_and_libpq(file, postgres, postgres_url, spawn):
    file.write_text(f"CIUB_MAX_BODY_BYTES=1000\nPGPORT={postgres.port}\n")
    server = spawn(postgres_url.replace(f":{postgres.port}", ""), "--env-file", file)
    assert post(server, "{ __typename }").status_code == 200
    assert post(server, "{ __typename }" + " " * 1000).status_code == 413
