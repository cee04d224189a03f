"""Moves a second and latency, beside boardgame.io."""

from collections import defaultdict
from collections.abc import Callable
from contextlib import AbstractContextManager
from functools import partial
from typing import Any

from benchmarks.harness import Bench, Run, Target, ratios, report, report_ratio, spread

Scenario = tuple[Callable[[], AbstractContextManager[Target]], dict[str, Any]]


def alternate(bench: Bench, scenarios: dict[str, Scenario]) -> dict[str, list[Run]]:
    """Each scenario once a round, on a new server and an empty store."""
    runs: dict[str, list[Run]] = defaultdict(list)
    for _ in range(bench.rounds):
        for name, (start, options) in scenarios.items():
            with start() as target:
                runs[name].append(bench.load(target, **options))
    for name, results in runs.items():
        report(
            f"  {name}",
            f"{spread([run.moves_per_second for run in results], 0)} moves/s; "
            f"p99 {spread([run.p99 for run in results], 1)} ms; "
            f"server CPU {spread([run.cpu_per_move for run in results], 0)} µs a move; "
            f"generator at most {max(run.generator_load for run in results):.0%} of a core",
        )
    return runs


def faster(runs: dict[str, list[Run]], ours: str, theirs: str, at_least: float = 0) -> None:
    rates = ([run.moves_per_second for run in runs[name]] for name in (ours, theirs))
    report_ratio(f"{ours} over {theirs}", ratios(*rates), at_least=at_least)


def side_by_side(bench: Bench) -> None:
    runs = alternate(
        bench,
        {
            "SQLite": (bench.ciub_on_sqlite, {}),
            "peer on files": (partial(bench.peer, "files"), {}),
            "PostgreSQL": (bench.ciub_on_postgres, {}),
            "peer on PostgreSQL": (partial(bench.peer, "postgres"), {}),
            "PostgreSQL, whole board": (bench.ciub_on_postgres, {"wholeBoard": True}),
            "peer in memory": (partial(bench.peer, "memory"), {}),
            "bare stack": (bench.bare_stack, {}),
        },
    )
    faster(runs, "SQLite", "peer on files", at_least=2.5)
    faster(runs, "PostgreSQL", "peer on PostgreSQL", at_least=8)
    faster(runs, "PostgreSQL, whole board", "peer on PostgreSQL", at_least=1.5)
    faster(runs, "SQLite", "peer in memory", at_least=1)
    faster(runs, "SQLite", "bare stack", at_least=0.67)


def latency(bench: Bench) -> None:
    runs = alternate(
        bench,
        {
            "PostgreSQL, one match": (bench.ciub_on_postgres, {"matches": 1}),
            "peer on PostgreSQL, one match": (partial(bench.peer, "postgres"), {"matches": 1}),
        },
    )
    ours, theirs = ([run.p99 for run in results] for results in runs.values())
    report_ratio("p99 to the opponent, over the peer's", ratios(ours, theirs), at_most=0.5)


def concurrency(bench: Bench) -> None:
    tables: dict[str, Scenario] = {
        # So many starts at once keep the projections busy for some seconds.
        f"SQLite, {count} at once": (bench.ciub_on_sqlite, {"matches": count, "warmup": 10})
        for count in (1, 64, 256)
    }
    alternate(bench, tables)
