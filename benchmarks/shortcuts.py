"""What each shortcut gains, on the workload that it is for."""

import sys
from functools import partial
from typing import Any

from benchmarks.harness import Bench, ratios, report_ratio
from benchmarks.peer import Scenario, alternate

LEAST_GAIN = 1.1  # a shortcut that gains less is not worth its code

WORKLOADS: dict[str, dict[str, Any]] = {
    "moves": {},
    "whole boards": {"wholeBoard": True},
    "100 spectators": {"matches": 1, "spectators": 100},
}
MEANT_FOR = {
    "documents": "moves",
    "direct mutations": "moves",
    "plans": "whole boards",
    "sharing": "100 spectators",
}


def each_turned_off(bench: Bench) -> None:
    servers = {
        f"without {shortcut}": partial(
            bench.ciub_on_sqlite,
            program=[sys.executable, "-m", "benchmarks.without_shortcut", shortcut],
        )
        for shortcut in MEANT_FOR
    }
    servers["by strawberry"] = partial(bench.ciub_on_sqlite, "--executor", "strawberry")
    for workload, options in WORKLOADS.items():
        others = [f"without {name}" for name, meant in MEANT_FOR.items() if meant == workload]
        scenarios: dict[str, Scenario] = {workload: (bench.ciub_on_sqlite, options)}
        scenarios |= {name: (servers[name], options) for name in [*others, "by strawberry"]}
        runs = alternate(bench, scenarios)
        usual = [run.cpu_per_move for run in runs.pop(workload)]
        for name, results in runs.items():
            costs = ratios([run.cpu_per_move for run in results], usual)
            at_least = LEAST_GAIN if name in others else 0
            report_ratio(f"{workload}: CPU a move {name}, over the usual", costs, at_least)
