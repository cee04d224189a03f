"""This checkout beside the last release."""

import tempfile
from functools import partial
from pathlib import Path

from benchmarks.harness import Bench
from benchmarks.peer import Scenario, alternate, faster
from tests.support.release import RELEASES, check_out_release


def beside_the_release(bench: Bench) -> None:
    boards = {"wholeBoard": True}
    servers = {
        "SQLite, events": (bench.ciub_on_sqlite, {}, 1.4),
        "PostgreSQL, events": (bench.ciub_on_postgres, {}, 1.4),
        "SQLite, whole boards": (bench.ciub_on_sqlite, boards, 1.5),
        "PostgreSQL, whole boards": (bench.ciub_on_postgres, boards, 1.5),
    }
    with tempfile.TemporaryDirectory() as folder:
        released = check_out_release(Path(folder), max(RELEASES))
        for name in filter(bench.wants, servers):
            start, options, at_least = servers[name]
            scenarios: dict[str, Scenario] = {
                name: (start, options),
                "the release": (partial(start, program=released), options),
            }
            faster(alternate(bench, scenarios), *scenarios, at_least=at_least)
