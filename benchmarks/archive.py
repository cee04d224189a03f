"""What the archive saves, and what it costs readers, moves and rebuilds.

Run it from the repository's root: python -m benchmarks.archive [PART]...
The parts are size, serving and backlog. They use the matches of `ciub demo`.
"""

import http.client
import json
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from functools import cache, partial
from itertools import islice
from urllib.parse import urlencode

from benchmarks.harness import Bench, ratios, report, report_ratio, run_parts
from benchmarks.rankings import new_database, rebuild_cost
from infra.cursors import result_cursor
from infra.store import open_store
from tests.support.damage import run_sql
from tests.support.servers import CIUB, NEVER, ProcessServer

MATCHES, ROUNDS, LOAD_SECONDS = 500, 5, 6
REQUESTS = 12  # a round, each for another match, so that no cache helps
_FOLDER = tempfile.TemporaryDirectory()


def ciub(*arguments: str) -> None:
    subprocess.run([*CIUB, *arguments], check=True, capture_output=True)


@cache
def demo() -> str:
    ciub("demo", f"--matches={MATCHES}", "--database", url := f"sqlite:///{_FOLDER.name}/demo.db")
    return url


@contextmanager
def copy_of_the_demo(bench: Bench, kind: str) -> Iterator[str]:
    with new_database(bench, kind) as url:
        if kind == "SQLite":
            ciub("backup", url.removeprefix("sqlite:///"), "--database", demo())
        else:
            ciub("copy", "--database", demo(), "--to", url)
        yield url


def stored_bytes(url: str) -> int:
    """Without the space that is free to be used again."""
    with open_store(url) as store, store.database.engine.connect() as connection:
        run = connection.execution_options(isolation_level="AUTOCOMMIT").exec_driver_sql
        if store.database.is_sqlite:
            names = "page_count", "freelist_count", "page_size"
            pages, free, size = (run(f"PRAGMA {name}").scalar_one() for name in names)
            return int((pages - free) * size)
        run("VACUUM FULL")
        return int(run("SELECT pg_database_size(current_database())").scalar_one())


def size(bench: Bench, kind: str) -> None:
    with new_database(bench, kind) as url:
        ciub("migrate", "--database", url)
        start_up = rebuild_cost(url)[1]
        empty = stored_bytes(url)
    with copy_of_the_demo(bench, kind) as url:
        for state in ("hot", "archived"):
            if state == "archived":
                began = time.monotonic()
                ciub("archive", "--after-days=0", "--database", url)
                report(
                    f"{kind}, matches archived a second",
                    f"{MATCHES / (time.monotonic() - began):.0f}",
                )
            kilobytes = (stored_bytes(url) - empty) / MATCHES / 1000
            milliseconds = (rebuild_cost(url)[1] - start_up) / MATCHES * 1000
            report(f"{kind}, KB a match, {state}", f"{kilobytes:.1f}")
            report(f"{kind}, ms of CPU a match to rebuild, {state}", f"{milliseconds:.1f}")


def seconds_to_answer(port: int, paths: list[str]) -> float:
    times = []
    with closing(http.client.HTTPConnection("127.0.0.1", port)) as connection:
        for path in paths:
            began = time.perf_counter()
            connection.request("GET", path)
            answer = connection.getresponse()
            assert b'"errors"' not in answer.read() and answer.status == 200
            times.append(time.perf_counter() - began)
    return statistics.median(times)


def asking(selection: str, id: str) -> str:
    query = f"query($id: ID!) {{ match(id: $id) {{ {selection} }} }}"
    return f"/graphql?{urlencode({'query': query, 'variables': json.dumps({'id': id})})}"


def serving(bench: Bench, kind: str) -> None:
    board = "{ seats { points dice { code } } }"
    paths: dict[str, Callable[[str], str]] = {
        "a record": "/matches/{}/record.json".format,
        "a board": partial(asking, f"board {board}"),
        "an earlier board": partial(asking, f"board(version: 200) {board}"),
        "all events": partial(asking, "events(first: 1000) { version description }"),
        "ten lines of the stream": lambda id: f"/records.ndjson?first=10&after={result_cursor(id)}",
    }
    with ExitStack() as stack:
        urls = [stack.enter_context(copy_of_the_demo(bench, kind)) for _ in range(2)]
        ciub("archive", "--after-days=0", "--database", urls[1])
        ports = [stack.enter_context(closing(ProcessServer(url))).port for url in urls]
        long = "SELECT originator_id FROM events WHERE originator_version = 201 ORDER BY 1"
        ids = (id for (id,) in run_sql(urls[0], long))
        for name, path_of in paths.items():
            batches = (list(map(path_of, islice(ids, REQUESTS))) for _ in range(bench.rounds))
            rounds = [[seconds_to_answer(port, batch) for port in ports] for batch in batches]
            hot, archived = zip(*rounds, strict=True)
            measure = f"{kind}, {name}, archived over hot ({statistics.median(hot) * 1000:.1f} ms)"
            report_ratio(measure, ratios(archived, hot), at_most=2)


def backlog(bench: Bench, kind: str) -> None:
    """Each round's server goes on with what the last one left."""
    rates: dict[int, list[float]] = {NEVER: [], 7: []}
    with copy_of_the_demo(bench, kind) as url:
        for _ in range(bench.rounds):
            for days, found in rates.items():
                with bench.ciub_at(url, f"--archive-after-days={days}") as target:
                    found.append(bench.load(target).moves_per_second)
        [(count,)] = run_sql(url, "SELECT count(*) FROM archived_matches")
    without, meanwhile = rates.values()
    measure = f"{kind}, moves a second while archiving ({count} of {MATCHES}), over those without"
    report_ratio(measure, ratios(meanwhile, without), at_least=0.9)


if __name__ == "__main__":
    run_parts([size, serving, backlog], ROUNDS, LOAD_SECONDS)
