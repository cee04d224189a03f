"""This checkout beside the last release."""

import tempfile
from functools import partial
from pathlib import Path

from benchmarks.harness import Bench, ratios, report_ratio
from benchmarks.peer import Scenario, alternate, faster
from tests.support.release import check_out_release


def beside_the_release(bench: Bench) -> None:
    servers = {
        "SQLite": (bench.ciub_on_sqlite, {}),
        "PostgreSQL": (bench.ciub_on_postgres, {}),
        "SQLite, whole board": (bench.ciub_on_sqlite, {"wholeBoard": True}),
    }
    with tempfile.TemporaryDirectory() as folder:
        released = check_out_release(Path(folder))
        scenarios: dict[str, Scenario] = {}
        for name, (start, options) in servers.items():
            scenarios[name] = (start, options)
            scenarios[f"released, {name}"] = (partial(start, program=released), options)
        runs = alternate(bench, scenarios)
    for name in servers:
        faster(runs, name, f"released, {name}")
        costs = ([run.cpu_per_move for run in runs[each]] for each in (name, f"released, {name}"))
        report_ratio("  and its CPU a move", ratios(*costs))
