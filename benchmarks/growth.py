"""Whether a move gets dearer as its match, or the store, grows."""

import shutil
import statistics
import subprocess
import tempfile
import time
from collections import defaultdict
from pathlib import Path

from benchmarks.harness import Bench, Run, ratios, report, report_ratio, spread
from tests.support.servers import CIUB, environment

STORES = Path(tempfile.gettempdir()) / "ciub-bench-stores"
SMALL, LARGE = 1_000, 10_000


def within_a_match(bench: Bench) -> None:
    growth = []
    for _ in range(bench.rounds):
        with bench.ciub_on_sqlite() as target:
            ends = bench.load(target, matches=1, seconds=max(bench.seconds, 20)).raw
        growth.append(statistics.median(ratios(ends["lastHundred"], ends["firstHundred"])))
    report_ratio("time of a match's last 100 moves over its first 100", growth, at_most=1.2)


def with_the_store(bench: Bench) -> None:
    runs: dict[int, list[Run]] = defaultdict(list)
    starts: dict[int, list[float]] = defaultdict(list)
    for _ in range(bench.rounds):
        for count in (SMALL, LARGE):
            with tempfile.TemporaryDirectory() as folder:
                copy = shutil.copy(_filled(count), folder)
                subprocess.run(["sync"], check=True)
                began = time.perf_counter()
                with bench.ciub_at(f"sqlite:///{copy}") as target:
                    starts[count].append(time.perf_counter() - began)
                    runs[count].append(bench.load(target))
    small, large = ([1 / run.moves_per_second for run in runs[count]] for count in (SMALL, LARGE))
    measure = f"time of a move with {LARGE:,} stored matches over that with {SMALL:,}"
    report_ratio(measure, ratios(large, small), at_most=1.2)
    for count in (SMALL, LARGE):
        report(f"seconds from start to ready with {count:,} matches", spread(starts[count]))
    report(
        "bytes stored per match, read models included",
        f"{_filled(LARGE).stat().st_size // LARGE:,}",
    )


def _filled(count: int) -> Path:
    """Playing the matches takes minutes, so the files are kept for the next run."""
    path = STORES / f"{count}.db"
    if not path.exists():
        STORES.mkdir(exist_ok=True)
        with tempfile.TemporaryDirectory(dir=STORES) as folder:
            demo = ["demo", "--matches", str(count), "--database", f"sqlite:///{folder}/new.db"]
            subprocess.run([*CIUB, *demo], env=environment(), check=True, stdout=subprocess.DEVNULL)
            Path(folder, "new.db").rename(path)
    return path
