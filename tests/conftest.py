import gc
import os
from contextlib import ExitStack, closing

import pytest
from hypothesis import HealthCheck, settings

from infra.store import open_store
from tests.support.receiver import Receiver
from tests.support.reuse import reusing_set_up
from tests.support.servers import ProcessServer, ThreadServer
from tests.support.services import Postgres, Redis

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


def pytest_xdist_auto_num_workers():
    """More than the cores, since many tests mostly wait for a server or a clock."""
    return os.cpu_count() + 2


def pytest_itemcollected(item):
    """Marks a test as `system` by its folder, or by the programs that its fixtures start."""
    database = item.callspec.params.get("database_url") if hasattr(item, "callspec") else None
    if (
        item.nodeid.startswith("tests/system/")
        or database == "postgres"
        or {"postgres", "fragile", "redis_server", "spawn"} & set(item.fixturenames)
    ):
        item.add_marker("system")


def pytest_collection_finish():
    """As `ciub serve` does, so that the collector does not walk all imports again and again."""
    gc.freeze()
    gc.set_threshold(100_000, 10, 10)


@pytest.fixture(scope="session", autouse=True)
def _reuse():
    with reusing_set_up():
        yield


@pytest.fixture(scope="session")
def postgres():
    with closing(Postgres()) as server:
        yield server


@pytest.fixture
def redis_server():
    with closing(Redis()) as server:
        yield server


@pytest.fixture
def receiver():
    with closing(Receiver()) as receiver:
        yield receiver


@pytest.fixture
def sqlite_url(tmp_path):
    return f"sqlite:///{tmp_path / 'ciub.db'}"


@pytest.fixture
def postgres_url(postgres):
    return postgres.new_database()


@pytest.fixture(params=["sqlite", "postgres"])
def database_url(request):
    """An empty database of each kind."""
    return request.getfixturevalue(f"{request.param}_url")


@pytest.fixture
def store(database_url):
    with open_store(database_url) as store:
        yield store


@pytest.fixture
def serve():
    """Starts a server in a thread: `serve(database_url, **settings)`."""
    with ExitStack() as servers:
        yield lambda *args, **kwargs: servers.enter_context(closing(ThreadServer(*args, **kwargs)))


@pytest.fixture
def spawn():
    """Starts `ciub serve` as a process: `spawn(database_url, *flags, **environment)`."""
    with ExitStack() as servers:
        yield lambda *args, **kwargs: servers.enter_context(closing(ProcessServer(*args, **kwargs)))


@pytest.fixture
def server(database_url, serve):
    """A server on an empty database of each kind."""
    return serve(database_url)


@pytest.fixture
def sqlite_server(sqlite_url, serve):
    """For what does not depend on the database."""
    return serve(sqlite_url)


@pytest.fixture
def quick_sweeps(monkeypatch):
    """For a test that waits for a sweep. It must come before the fixture of a server."""
    monkeypatch.setattr("ciub.jobs.SWEEP_SECONDS", 0.1)
    monkeypatch.setattr("ciub.jobs.REST_FACTOR", 1)
