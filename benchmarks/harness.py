"""Starting a server, putting load on it, and reading what that cost."""

import json
import re
import shutil
import socket
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import psutil

from tests.support.servers import CIUB, ProcessServer
from tests.support.services import Postgres, Redis, free_port, postgres_programs
from tests.support.waiting import eventually

LOAD = Path(__file__).parent / "load"
PEER_MOVES_PER_MATCH = 600
SETTINGS = {"CIUB_WEBHOOK_ALLOWED_NETWORKS": "127.0.0.1"}


@dataclass
class Target:
    """Running servers, and the generator that speaks to them."""

    generator: str
    urls: list[str]
    processes: list[psutil.Process]

    def cpu_seconds(self) -> float:
        return sum(sum(process.cpu_times()[:2]) for process in self.processes)


@dataclass
class Run:
    moves_per_second: float
    p50: float  # milliseconds, as is p99
    p99: float
    cpu_per_move: float  # the server's microseconds, without PostgreSQL's and Redis's
    generator_load: float  # the share of one core that the generator used
    raw: dict[str, Any]


class Bench:
    def __init__(self, resources: ExitStack, rounds: int, seconds: float, only: str = "") -> None:
        self.rounds = rounds
        self.seconds = seconds
        self._only = only
        self._resources = resources
        self._postgres: tuple[Postgres, Redis] | None = None
        if not shutil.which("npm"):
            raise SystemExit("the benchmarks need Node.js and npm")
        if not (LOAD / "node_modules").is_dir():
            subprocess.run(["npm", "install", "--no-audit", "--no-fund"], cwd=LOAD, check=True)

    def wants(self, name: str) -> bool:
        return bool(re.search(self._only, name))

    def services(self) -> tuple[Postgres, Redis]:
        if self._postgres is None:
            if not (postgres_programs() and shutil.which("redis-server")):
                raise SystemExit("this benchmark needs PostgreSQL and Redis installed")
            enter = self._resources.enter_context
            self._postgres = enter(closing(Postgres(durable=True))), enter(closing(Redis()))
        return self._postgres

    @contextmanager
    def ciub_at(
        self, url: str, *flags: str, replicas: int = 1, program: Sequence[str] = CIUB, **more: str
    ) -> Iterator[Target]:
        with ExitStack() as stack:
            servers = [
                stack.enter_context(
                    closing(ProcessServer(url, *flags, program=program, **SETTINGS, **more))
                )
                for _ in range(replicas)
            ]
            processes = [psutil.Process(server.process.pid) for server in servers]
            yield Target("ciub.js", [server.url for server in servers], processes)

    @contextmanager
    def ciub_on_sqlite(self, *flags: str, program: Sequence[str] = CIUB) -> Iterator[Target]:
        with (
            tempfile.TemporaryDirectory() as folder,
            self.ciub_at(f"sqlite:///{folder}/db", *flags, program=program) as target,
        ):
            yield target

    @contextmanager
    def ciub_on_postgres(
        self, replicas: int = 1, program: Sequence[str] = CIUB
    ) -> Iterator[Target]:
        postgres, redis = self.services()
        with self.ciub_at(
            postgres.new_database(), "--redis", redis.url, replicas=replicas, program=program
        ) as target:
            yield target

    @contextmanager
    def peer(self, storage: str) -> Iterator[Target]:
        with tempfile.TemporaryDirectory() as folder:
            location = self.services()[0].new_database() if storage == "postgres" else folder
            port = free_port()
            options = {"storage": storage, "location": location, "port": port}
            options["movesPerMatch"] = PEER_MOVES_PER_MATCH
            command = ["env", "NODE_ENV=production", "node", "peer-server.js", json.dumps(options)]
            with _serving("peer.js", command, port) as target:
                yield target

    @contextmanager
    def bare_stack(self) -> Iterator[Target]:
        port = free_port()
        with tempfile.TemporaryDirectory() as folder:
            command = [sys.executable, "bare_server.py", str(port), f"sqlite:///{folder}/db"]
            with _serving("bare.js", command, port) as target:
                yield target

    def load(
        self, target: Target, meanwhile: Callable[[], None] = lambda: None, **options: Any
    ) -> Run:
        options = {
            "matches": 16,
            "warmup": min(2, self.seconds),
            "seconds": self.seconds,
            **options,
        }
        options |= {"urls": target.urls, "movesPerMatch": PEER_MOVES_PER_MATCH}
        command = ["node", target.generator, json.dumps(options)]
        with subprocess.Popen(command, cwd=LOAD, stdout=subprocess.PIPE, text=True) as generator:
            assert generator.stdout
            generator.stdout.readline()
            cpu_before = target.cpu_seconds()
            meanwhile()
            line = generator.stdout.readline()
            cpu = target.cpu_seconds() - cpu_before
        if generator.returncode or not (raw := json.loads(line))["moves"]:
            raise SystemExit(f"{target.generator} failed")
        rate, cost = raw["moves"] / raw["seconds"], cpu / raw["moves"] * 1e6
        return Run(rate, raw["p50"], raw["p99"], cost, raw["generatorLoad"], raw)


@contextmanager
def _serving(generator: str, command: Sequence[str], port: int) -> Iterator[Target]:
    with subprocess.Popen(command, cwd=LOAD, stdout=subprocess.DEVNULL) as server:
        try:
            eventually(
                lambda: socket.create_connection(("127.0.0.1", port)), ignoring=OSError
            ).close()
            time.sleep(0.2)
            yield Target(generator, [f"http://127.0.0.1:{port}"], [psutil.Process(server.pid)])
        finally:
            server.kill()


def spread(values: Sequence[float], digits: int = 2) -> str:
    """The median, with the least and the greatest."""
    low, middle, high = min(values), statistics.median(values), max(values)
    return f"{middle:,.{digits}f} ({low:,.{digits}f} to {high:,.{digits}f})"


def ratios(ours: Sequence[float], theirs: Sequence[float]) -> list[float]:
    """Round by round, so that a slow minute of the machine hits both sides."""
    return [our / their for our, their in zip(ours, theirs, strict=True)]


def report(measure: str, value: str, target: str = "", met: bool | None = None) -> None:
    verdict = "" if met is None else " met" if met else " MISSED"
    print(f"{measure}: {value}" + (f"   [target {target}:{verdict}]" if target else ""), flush=True)


def report_ratio(
    measure: str, values: Sequence[float], at_least: float = 0, at_most: float = 0
) -> None:
    middle = statistics.median(values)
    if at_least:
        report(measure, spread(values), f"at least {at_least:.3g}", middle >= at_least)
    elif at_most:
        report(measure, spread(values), f"at most {at_most:.3g}", middle <= at_most)
    else:
        report(measure, spread(values))


def run_parts(parts: Sequence[Callable[[Bench, str], None]], rounds: int, seconds: float) -> None:
    """Runs the parts that the command line names, or else all, on each kind of database."""
    by_name = {part.__name__: part for part in parts}
    if unknown := set(sys.argv[1:]) - set(by_name):
        raise SystemExit(f"{', '.join(unknown)}: choose from {', '.join(by_name)}")
    with ExitStack() as resources:
        bench = Bench(resources, rounds, seconds)
        for name in sys.argv[1:] or by_name:
            for kind in ("SQLite", "PostgreSQL"):
                by_name[name](bench, kind)
