"""What a move costs as replicas and workers are added."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

import httpx

from benchmarks.harness import Bench, Run, Target, ratios, report_ratio
from benchmarks.peer import Scenario, alternate, faster
from tests.support.services import free_port
from tests.support.waiting import eventually

IDLE = 3
BUSY: dict[str, int] = {"matches": 64}


def added_replicas(bench: Bench) -> None:
    scenarios: dict[str, Scenario] = {
        "one replica": (bench.ciub_on_postgres, {}),
        "two replicas": (partial(bench.ciub_on_postgres, replicas=2), {}),
        "two, no match split": (partial(bench.ciub_on_postgres, replicas=2), {"unsplit": True}),
        "one, and three idle": (partial(_beside_idle_ones, bench, 1), {}),
        "two, and three idle": (partial(_beside_idle_ones, bench, 2), {}),
    }
    runs = alternate(bench, scenarios)
    _dearer(runs, "two replicas", "one replica", at_most=1.5)
    _dearer(runs, "two, no match split", "one replica")
    _dearer(runs, "one, and three idle", "one replica", at_most=1.2)
    _dearer(runs, "two, and three idle", "two replicas", at_most=1.2)
    faster(runs, "two replicas", "one replica")


def added_workers(bench: Bench) -> None:
    scenarios: dict[str, Scenario] = {
        f"--workers {count}": (partial(_workers, bench, count), BUSY) for count in (1, 2, 4)
    }
    runs = alternate(bench, scenarios)
    for count in (2, 4):
        _dearer(runs, f"--workers {count}", "--workers 1")


def _dearer(runs: dict[str, list[Run]], more: str, fewer: str, at_most: float = 0) -> None:
    costs = ([run.cpu_per_move for run in runs[name]] for name in (more, fewer))
    report_ratio(f"all servers' CPU a move, {more} over {fewer}", ratios(*costs), at_most=at_most)


@contextmanager
def _beside_idle_ones(bench: Bench, busy: int) -> Iterator[Target]:
    with bench.ciub_on_postgres(replicas=busy + IDLE) as target:
        del target.urls[busy:]
        yield target


@contextmanager
def _workers(bench: Bench, count: int) -> Iterator[Target]:
    postgres, redis = bench.services()
    port = free_port()
    flags = "--redis", redis.url, "--workers", str(count), "--metrics-port", str(port)
    with bench.ciub_at(postgres.new_database(), *flags) as target:
        metrics = f"http://127.0.0.1:{port}/metrics"
        eventually(lambda: httpx.get(metrics, timeout=60).text.count("\nciub_database_up") == count)
        target.processes += target.processes[0].children()
        yield target
