"""Real PostgreSQL and Redis servers, on loopback, that tests can stop, freeze and start again."""

import os
import secrets
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import uuid
from contextlib import contextmanager, suppress
from itertools import cycle, islice
from pathlib import Path

import psutil
import psycopg
import pytest
import redis

from tests.support.waiting import eventually

# Without CAP_SYS_RESOURCE, even root may set the limits only of its own user's processes.
_LIMIT_FILES = """
import contextlib, os, resource, sys
user, size, *pids = map(int, sys.argv[1:])
_, most = resource.getrlimit(resource.RLIMIT_FSIZE)
os.setuid(user)
for pid in pids:
    with contextlib.suppress(ProcessLookupError):
        resource.prlimit(pid, resource.RLIMIT_FSIZE, (most if size < 0 else size, most))
"""


def require(found, what):
    """Skips the test without it; in CI, where everything is installed, that is a failure."""
    if not found:
        (pytest.fail if os.environ.get("CIUB_TEST_NO_SKIP") else pytest.skip)(
            f"{what} is not installed"
        )
    return found


def chromium():
    """The headless shell where there is one: the same engine, for two thirds of the CPU."""
    names = ("chromium-headless-shell", "chromium", "chromium-browser")
    return require(next(filter(None, map(shutil.which, names)), None), "Chromium")


def _own_ports():
    """Apart from each other test process's, and below those that the system hands out."""
    workers = int(os.environ.get("PYTEST_XDIST_WORKER_COUNT", 1))
    worker = int(os.environ.get("PYTEST_XDIST_WORKER", "gw0").removeprefix("gw"))
    ports = range(11_000 + worker, 32_768, workers)
    return islice(cycle(ports), secrets.randbelow(len(ports)), None)


_PORTS = _own_ports()


def free_port():
    """A port that stays free while a server starts, or starts again."""
    while True:
        with suppress(OSError), socket.create_server(("127.0.0.1", port := next(_PORTS))):
            return port


def postgres_programs():
    on_path = shutil.which("initdb")
    debian = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
    initdb = Path(on_path).resolve() if on_path else debian[-1] if debian else None
    return initdb.parent if initdb else None


def sql(url, statement):
    """Runs a statement on PostgreSQL, outside any transaction."""
    with psycopg.connect(url, autocommit=True) as connection:
        cursor = connection.execute(statement)
        return cursor.fetchall() if cursor.description else None


class Postgres:
    def __init__(self, durable=False):
        self.programs = require(postgres_programs(), "PostgreSQL")
        self.port = free_port()
        self.folder = Path(tempfile.mkdtemp(prefix="ciub-postgres-"))
        self.options = [] if durable else ["-F"]
        # PostgreSQL refuses to run as root.
        self.user = {"user": "nobody", "cwd": self.folder} if os.geteuid() == 0 else {}
        if self.user:
            shutil.chown(self.folder, "nobody")
        initdb = [self.programs / "initdb", "--no-sync", "-U", "ciub", "-A", "trust", "-E", "UTF8"]
        subprocess.run(
            [*initdb, self.folder / "data"], check=True, capture_output=True, **self.user
        )
        self.start()

    def start(self):
        place = ["-D", self.folder / "data", "-h", "127.0.0.1", "-p", str(self.port), "-k", ""]
        self.process = subprocess.Popen(
            [self.programs / "postgres", *place, "-N", "300", *self.options],
            stderr=subprocess.DEVNULL,
            **self.user,
        )
        eventually(lambda: self.sql("SELECT 1"), ignoring=psycopg.OperationalError)

    def stop(self):
        self.process.send_signal(signal.SIGQUIT)  # as in a crash: no checkpoint, no goodbye
        self.process.wait()

    @contextmanager
    def frozen(self):
        """Every process stops, and every connection stays open."""
        pids = [self.process.pid, *(pid for (pid,) in self.sql("SELECT pid FROM pg_stat_activity"))]
        try:
            _signal_all(pids, signal.SIGSTOP)
            yield
        finally:
            _signal_all(pids, signal.SIGCONT)

    @contextmanager
    def disk_full(self):
        """No write to a file succeeds. If PostgreSQL gives up, it is started again afterwards."""
        self._limit_files(0)
        try:
            yield
        finally:
            self._limit_files(-1)

        def answers():
            if self.process.poll() is not None:
                self.start()
            return self.sql("SELECT 1")

        eventually(answers, ignoring=psycopg.OperationalError)

    def take_snapshot(self):
        """Keeps the data as it is now, like a standby that is about to fall behind."""
        self.stop()
        copy = ["cp", "-a", self.folder / "data", self.folder / "snapshot"]
        subprocess.run(copy, check=True)
        self.start()

    def return_to_snapshot(self):
        self.stop()
        shutil.rmtree(self.folder / "data")
        (self.folder / "snapshot").rename(self.folder / "data")
        self.start()

    def follow(self, primary):
        """Drops its own data, and becomes a streaming standby with the primary's settings."""
        self.stop()
        shutil.rmtree(self.folder / "data")
        copy = [self.programs / "pg_basebackup", "--no-sync", "--no-manifest", "-R", "-c", "fast"]
        places = ["-d", primary.url("postgres"), "-D", self.folder / "data"]
        subprocess.run([*copy, *places], check=True, timeout=120, **self.user)
        self.start()

    def promote(self):
        assert self.sql("SELECT pg_promote()") == [(True,)], "the standby was not promoted"

    def url(self, name):
        return f"postgresql://ciub@127.0.0.1:{self.port}/{name}"

    def sql(self, statement):
        return sql(self.url("postgres"), statement)

    def new_database(self):
        name = f"ciub_{uuid.uuid4().hex}"
        self.sql(f"CREATE DATABASE {name}")
        return self.url(name)

    def close(self):
        self.stop()
        shutil.rmtree(self.folder)

    def _limit_files(self, size):
        """Limits the size of the files that it writes. A negative size lifts the limit."""

        def limit(*processes):
            numbers = [self.folder.stat().st_uid, size, *(each.pid for each in processes)]
            script = [sys.executable, "-I", "-S", "-c", _LIMIT_FILES]
            subprocess.run([*script, *map(str, numbers)], check=True)

        if self.process.poll() is None:
            limit(self.process)  # first, so that a child that is not yet listed inherits it
            limit(*psutil.Process(self.process.pid).children())


def _signal_all(pids, number):
    for pid in pids:
        with suppress(ProcessLookupError):
            os.kill(pid, number)


class Redis:
    def __init__(self, *options):
        self.program = require(shutil.which("redis-server"), "Redis")
        self.options = options
        self.port = free_port()
        self.url = f"redis://127.0.0.1:{self.port}/0"
        self.client = redis.Redis.from_url(self.url)
        self.start()

    def start(self):
        options = ["--bind", "127.0.0.1", "--port", str(self.port), "--save", "", *self.options]
        self.process = subprocess.Popen([self.program, *options], stdout=subprocess.DEVNULL)
        eventually(self.client.ping, ignoring=redis.ConnectionError)

    def freeze(self):
        self.process.send_signal(signal.SIGSTOP)

    def thaw(self):
        self.process.send_signal(signal.SIGCONT)

    def stop(self):
        self.process.kill()
        self.process.wait()

    def close(self):
        self.client.close()
        self.stop()
