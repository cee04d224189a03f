"""`ciub serve --workers`"""

import json
import signal
import socket

import psutil
import pytest
from prometheus_client.parser import text_string_to_metric_families

from ciub.settings import Settings
from ciub.supervisor import fork_servers
from infra.errors import SetupError
from tests.support.api import Game
from tests.support.servers import run_ciub_process
from tests.support.waiting import eventually, is_alive
from tests.support.wire import EVENTS

POSTGRES, REDIS = "postgresql://127.0.0.1:1/ciub", "redis://127.0.0.1:1"


def by_worker(server, name):
    families = text_string_to_metric_families(server.metrics())
    samples = (sample for family in families for sample in family.samples if sample.name == name)
    return {sample.labels["worker"]: sample.value for sample in samples}


def test_workers_share_a_port_are_replaced_and_stop_together(postgres_url, redis_server, spawn):
    server = spawn(postgres_url, "--workers", "2", "--redis", redis_server.url)
    supervisor = psutil.Process(server.process.pid)
    eventually(lambda: by_worker(server, "ciub_database_up") == {"1": 1, "2": 1})
    game = Game([server.register("Ada"), server.register("Bo")])

    with game.mover.subscription(EVENTS, id=game.id) as events:
        game.play_randomly(30).play("resign")  # each on a new connection
        assert [event["version"] for event in events] == [*range(1, game.version + 1)]

    moves = by_worker(server, "ciub_moves_total")
    assert sum(moves.values()) == 31 and min(moves.values()) > 0

    killed, other = supervisor.children()
    killed.kill()
    eventually(lambda: not killed.is_running())
    assert server.get("/readyz").is_success
    eventually(lambda: sorted(by_worker(server, "ciub_moves_total").values())[0] == 0)
    workers = supervisor.children()
    assert len(workers) == 2 and other in workers

    server.process.send_signal(signal.SIGTERM)
    assert server.process.wait(60) == 0 and not any(map(is_alive, workers))
    lines = [json.loads(line) for line in server.output().splitlines()]
    assert lines[0].items() >= {"message": f"ciub is serving at {server.url}", "worker": 1}.items()
    assert sorted(line["worker"] for line in lines if "has stopped" in line["message"]) == [1, 2]
    [error] = [line["message"] for line in lines if line["level"] == "error"]
    assert error.endswith("has ended by signal 9; starting it again")

    server.start()
    workers = psutil.Process(server.process.pid).children()
    server.kill()
    eventually(lambda: not any(map(is_alive, workers)))


def test_a_start_that_fails_is_reported_once():
    result = run_ciub_process(
        "serve", "--port", 0, "--workers", 3, "--database", POSTGRES, "--redis", REDIS
    )
    assert result.returncode == 1
    assert result.stderr.startswith("ciub: ") and result.stderr.count("\n") == 1


@pytest.mark.parametrize(
    ("platform", "database", "redis", "need"),
    [
        ("darwin", POSTGRES, REDIS, "Linux"),
        ("linux", "sqlite:///ciub.db", REDIS, "PostgreSQL"),
        ("linux", POSTGRES, None, "Redis"),
    ],
)
def test_it_says_what_it_lacks(platform, database, redis, need, monkeypatch):
    monkeypatch.setattr("sys.platform", platform)
    with pytest.raises(SetupError, match=f"^--workers 2 needs {need}, "):
        fork_servers(Settings(database, redis, workers=2))


def test_it_does_not_join_another_server_on_its_port():
    with socket.create_server(("127.0.0.1", 0), reuse_port=True) as taken:
        settings = Settings(POSTGRES, REDIS, port=taken.getsockname()[1], workers=2)
        with pytest.raises(SetupError, match="Address already in use"):
            fork_servers(settings)


def test_a_worker_that_hangs_is_replaced(postgres_url, redis_server, spawn):
    server = spawn(postgres_url, "--workers", "2", "--redis", redis_server.url)
    eventually(lambda: len(by_worker(server, "ciub_database_up")) == 2)
    hung, other = psutil.Process(server.process.pid).children()
    hung.suspend()
    eventually(lambda: not hung.is_running())
    eventually(lambda: len(by_worker(server, "ciub_database_up")) == 2)
    assert all(server.get("/readyz").is_success for _ in range(20)) and other.is_running()
    assert server.output().count("does not answer; killing it") == 1
