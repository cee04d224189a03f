"""Starting and stopping `ciub serve` and `ciub work`."""

import dataclasses
import json
import re
import signal
import socket
from concurrent.futures import ThreadPoolExecutor

import psycopg
import pytest
from click.testing import CliRunner
from websockets.exceptions import ConnectionClosed

from api.limits.limits import Limits
from ciub.cli.commands.serve import serve as serve_command
from ciub.cli.commands.work import work as work_command
from ciub.cli.server_process import _redis_address
from infra.cluster.redis_link import RedisLink
from infra.errors import SetupError
from tests.support.api import Game
from tests.support.servers import ROOT, run_ciub_process
from tests.support.waiting import eventually

EVENTS = (
    "subscription($id: ID!, $after: Int!) { matchEvents(matchId: $id, after: $after) { version } }"
)


def chosen(command, monkeypatch, *flags, **environment):
    for name, value in environment.items():
        monkeypatch.setenv(name, value)
    return command.make_context("ciub", list(flags)).params


@pytest.mark.parametrize("command", [serve_command, work_command])
@pytest.mark.parametrize("blank", ["", " \t\r\n"])
def test_an_empty_setting_is_the_default(command, blank, monkeypatch):
    defaults = chosen(command, monkeypatch)
    blanks = {option.envvar: blank for option in command.params if option.envvar}
    assert chosen(command, monkeypatch, "--host", blank, **blanks) == defaults


def test_spaces_and_case_do_not_count_and_a_flag_beats_a_setting(monkeypatch):
    settings = {"CIUB_PORT": " 81\r", "CIUB_HOST": " '::1' ", "CIUB_LOG_LEVEL": "DEBUG "}
    settings |= {"CIUB_WORK": " Off ", "CIUB_LOBBY_IDLE_SECONDS": "5"}
    values = chosen(serve_command, monkeypatch, "--lobby-idle-seconds", " 7", **settings)
    expected = {"port": 81, "host": "::1", "log_level": "debug", "work": False}
    assert values.items() >= {**expected, "lobby_idle_seconds": 7}.items()


@pytest.mark.parametrize(
    "setting", ["CIUB_PORT=70000", "CIUB_WORK=maybe", "CIUB_LOBBY_IDLE_SECONDS=0"]
)
def test_a_bad_setting_is_named(setting):
    name, value = setting.split("=")
    result = CliRunner().invoke(serve_command, env={name: value})
    assert result.exit_code == 2 and name in result.output


@pytest.mark.parametrize("url", ["cache:6379", "redis://:hunter2@a:b", "redis://a?colour=red"])
def test_a_bad_redis_url_is_explained_and_not_repeated(url):
    with pytest.raises(
        SetupError, match=r"^the Redis URL cannot be read; write redis://host:6379/0$"
    ):
        RedisLink(url)


def test_a_port_in_use_gets_one_line_and_leaves_no_database(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        result = run_ciub_process("serve", "--port", port, cwd=tmp_path)
    assert (result.returncode, result.stdout) == (1, "")
    assert result.stderr.startswith(f"ciub: cannot listen on '127.0.0.1', port {port}: Address")
    assert result.stderr.count("\n") == 1
    assert not list(tmp_path.iterdir())


def test_every_setting_is_documented():
    def names(*patterns):
        files = [file for pattern in patterns for file in ROOT.glob(pattern)]
        return {name for file in files for name in re.findall(r"CIUB_\w+", file.read_text())}

    used = names("ciub/**/*.py", "api/**/*.py", "infra/**/*.py", "k8s/**/*.yaml", "compose.yaml")
    assert "CIUB_PORT" in used
    used |= {f"CIUB_{limit.name.upper()}" for limit in dataclasses.fields(Limits)}
    assert used - names("docs/settings.md", "docs/limits.md") == set()


def test_ctrl_c_stops_at_once_and_quietly(sqlite_url, spawn):
    server = spawn(sqlite_url, CIUB_SHUTDOWN_DELAY_SECONDS="600", CIUB_LOG_FORMAT="text")
    server.process.send_signal(signal.SIGINT)
    assert server.process.wait(60) == 0
    places = f"database={sqlite_url.removeprefix('sqlite:///')} metrics={server.metrics_url}"
    assert [line.split(" ", 1)[1] for line in server.output().splitlines()] == [
        f"ciub is serving at {server.url} {places}",
        "ciub is stopping",
        "ciub has stopped",
    ]


def test_the_start_line_names_the_database_and_redis_without_passwords(
    postgres_url, redis_server, spawn
):
    redis_server.client.config_set("requirepass", "hunter2")
    database = postgres_url.replace("ciub@", "ciub:hunter2@")
    redis = redis_server.url.replace("//", "//:hunter2@")
    server = spawn(f"{database}?password=hunter2", "--redis", f"{redis}?password=hunter2")
    start = next(json.loads(line) for line in server.output().splitlines() if "serving" in line)
    assert start["message"] == f"ciub is serving at {server.url}"
    assert start["database"] == database.replace("hunter2", "***")
    assert start["redis"] == redis_server.url
    assert "hunter2" not in server.output()


@pytest.mark.parametrize(
    ("url", "address"),
    [
        ("redis://cache?password=a@b&db=2", "redis://cache:6379/2"),
        ("rediss://me:a@b@[::1]:7000/3", "rediss://[::1]:7000/3"),
        ("unix://:secret@/run/redis.sock?password=secret", "unix:///run/redis.sock?db=0"),
    ],
)
def test_redis_is_named_by_where_it_is(url, address):
    assert _redis_address(url) == address


def test_on_sigterm_a_replica_turns_unready_answers_its_move_and_sends_clients_elsewhere(
    postgres, postgres_url, spawn, serve
):
    leaving = spawn(postgres_url, CIUB_SHUTDOWN_DELAY_SECONDS="1", CIUB_LOG_LEVEL="debug")
    staying = serve(postgres_url)
    game = Game([leaving.register("Ada", "a long password"), leaving.register("Bo")])
    seen = []

    with (
        leaving.anonymous().subscription(EVENTS, id=game.id, after=0) as events,
        ThreadPoolExecutor() as threads,
        psycopg.connect(postgres_url) as obstacle,
    ):
        seen.append(next(events))
        obstacle.execute("LOCK TABLE events IN EXCLUSIVE MODE")
        move = threads.submit(game.play, game.random_move())
        eventually(lambda: postgres.sql("SELECT 1 FROM pg_locks WHERE NOT granted"))

        leaving.process.terminate()
        eventually(lambda: leaving.get("/readyz").status_code == 503)
        assert leaving.get("/healthz").status_code == 200
        with pytest.raises(TimeoutError):
            move.result(1.5)  # past the delay
        obstacle.rollback()
        move.result()
        with pytest.raises(ConnectionClosed) as closed:
            for event in events:
                seen.append(event)

    assert closed.value.rcvd.code == 1012
    assert leaving.process.wait(60) == 0
    game.play("resign", game.mover.at(staying))
    with staying.anonymous().subscription(EVENTS, id=game.id, after=len(seen)) as events:
        assert [event["version"] for event in [*seen, *events]] == [*range(1, game.version + 1)]
    lines = [json.loads(line) for line in leaving.output().splitlines()]
    assert {line["level"] for line in lines} <= {"debug", "info"}
    assert len({line.get("request_id") for line in lines}) > 5
    assert not any(secret in leaving.output() for secret in (game.players[0].token, "a long pass"))


def test_a_worker_advances_what_a_server_without_work_leaves(database_url, serve, spawn):
    server = serve(database_url, work=False)
    moves = server.metric("ciub_moves_total")
    Game([server.register("Ada"), server.register("Bo")]).play_randomly(3)
    assert server.metric("ciub_moves_total") == moves + 3
    assert server.metric("ciub_projection_lag", projection="lobbies") > 0

    worker = spawn(database_url, command="work")

    eventually(lambda: worker.metric("ciub_projection_lag", projection="lobbies") == 0)
    assert worker.get("/readyz/").status_code == 200
    assert worker.get("/graphql").status_code == 404
    worker.process.terminate()
    assert worker.process.wait(60) == 0
