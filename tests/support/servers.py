"""The product on a real socket: in a thread of the test, or as the `ciub` command."""

import asyncio
import io
import os
import subprocess
import sys
import tempfile
import threading
from concurrent.futures import Future
from contextlib import chdir
from pathlib import Path
from unittest import mock

import httpx
import pytest
from prometheus_client.parser import text_string_to_metric_families

from api.limits.limits import Limits
from ciub.cli import main
from ciub.server import run_server
from ciub.settings import ExecutorName, Settings
from tests.support.api import Caller
from tests.support.services import free_port
from tests.support.waiting import eventually

ROOT = Path(__file__).parents[2]
CIUB = [sys.executable, "-m", "ciub"]
# CIUB_TEST_EXECUTOR=strawberry runs the tests under that setting.
EXECUTOR = ExecutorName(os.environ.get("CIUB_TEST_EXECUTOR", "fast"))
NEVER = 36_500  # days until archiving, which would race with the tests that change old rows


def environment(**settings):
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("CIUB_")}
    return {**inherited, "PYTHONPATH": str(ROOT), "CIUB_EXECUTOR": EXECUTOR.value, **settings}


def run_ciub(*arguments, cwd=".", **settings):
    """Runs a command in this process, and answers as `subprocess.run` would."""
    command = ["ciub", *map(str, arguments)]
    outputs = [io.TextIOWrapper(io.BytesIO(), "utf-8", write_through=True) for _ in "oe"]
    with (
        # Not the process's own: changing that crashes libpq while a server's thread reads it.
        mock.patch.object(os, "environ", environment(**settings)),
        mock.patch.multiple(sys, argv=command, stdout=outputs[0], stderr=outputs[1]),
        chdir(cwd),
        pytest.raises(SystemExit) as ended,
    ):
        main()
    printed = (each.buffer.getvalue().decode() for each in outputs)
    return subprocess.CompletedProcess(command, ended.value.code or 0, *printed)


def run_ciub_process(*arguments, cwd=None, **settings):
    """For what lasts as long as a process: signal handlers, logging, trusted certificates."""
    command = [*CIUB, *map(str, arguments)]
    return subprocess.run(
        command, capture_output=True, text=True, cwd=cwd, env=environment(**settings), timeout=200
    )


class Reachable:
    url: str
    metrics_url: str

    def anonymous(self):
        return Caller(self.url)

    def register(self, name, password=None, invite_code=None):
        return self.anonymous().register(name, password, invite_code)

    def get(self, path):
        return httpx.get(self.url + path, verify=False, timeout=60)

    def metrics(self):
        return httpx.get(self.metrics_url, timeout=60).raise_for_status().text

    def metric(self, name, **labels):
        for family in text_string_to_metric_families(self.metrics()):
            for sample in family.samples:
                if sample.name == name and sample.labels == labels:
                    return sample.value
        return None


class ThreadServer(Reachable):
    """Starts in a fraction of a second, and lets a test reach its `services`."""

    def __init__(self, database_url, **settings):
        settings = {"port": 0, "limits": Limits(rate_limit=False), "executor": EXECUTOR, **settings}
        self.settings = Settings(
            database_url, **{"metrics_port": 0, "archive_after_days": NEVER, **settings}
        )
        self.database_url = database_url
        ready = Future()

        def on_ready(server, url):
            self.loop = asyncio.get_running_loop()
            ready.set_result((server, url))

        def run():
            try:
                asyncio.run(run_server(self.settings, on_ready))
            except Exception as error:
                ready.set_exception(error)

        self.thread = threading.Thread(target=run, daemon=True)
        self.thread.start()
        self.server, self.url = ready.result(60)
        self.services, self.metrics_url = self.server.services, self.server.metrics_url
        eventually(lambda: self.server.started)

    def call(self, coroutine):
        """Runs a coroutine on the server's own loop."""
        return asyncio.run_coroutine_threadsafe(coroutine, self.loop).result(60)

    def close(self):
        self.server.should_exit = True
        self.thread.join(60)
        assert not self.thread.is_alive()


class ProcessServer(Reachable):
    """`ciub serve`, for tests that kill it. It starts again on the same port."""

    def __init__(self, database_url, *flags, command="serve", program=CIUB, wait=True, **settings):
        self.database_url = database_url
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        place = ["--port", str(self.port), "--database", database_url]
        self.command = [*program, command, *place, *flags]
        settings = {"CIUB_RATE_LIMIT": "off", "CIUB_METRICS_PORT": str(free_port()), **settings}
        settings.setdefault("CIUB_ARCHIVE_AFTER_DAYS", str(NEVER))
        self.metrics_url = f"http://127.0.0.1:{settings['CIUB_METRICS_PORT']}/metrics"
        self.environment = environment(**settings)
        self.log = tempfile.NamedTemporaryFile("ab")  # noqa: SIM115
        self.start(wait)

    def start(self, wait=True):
        self.process = subprocess.Popen(
            self.command, env=self.environment, stdout=self.log, stderr=self.log
        )
        if wait:
            self.wait_until_ready()

    def wait_until_ready(self):
        eventually(self._is_ready, ignoring=httpx.TransportError)

    def kill(self):
        self.process.kill()
        self.process.wait()

    def output(self):
        return Path(self.log.name).read_text()

    def close(self):
        self.kill()
        self.log.close()

    def _is_ready(self):
        assert self.process.poll() is None, self.output()
        return self.get("/readyz").is_success
