"""The stream of records beside single downloads, and the memory of bulk data.

Run it from the repository's root: python -m benchmarks.bulk
"""

import random
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from datetime import timedelta
from pathlib import Path

import httpx
import psutil

from benchmarks.verification import PEAK_KIB, growing, wait_for_results
from ciub.simulation.demo_matches import play_matches
from infra.store import open_store
from tests.support.results import fill, player_ids
from tests.support.servers import CIUB, ProcessServer
from tests.support.services import Postgres

MATCHES, ROUNDS = 100, 3


def compare_downloads(url: str, matches: list) -> None:
    with open_store(url) as store:
        fill(store, matches)
    with closing(ProcessServer(url)) as server:
        wait_for_results(server, len(matches))
        for encoding in ("identity", "gzip"):
            with httpx.Client(base_url=server.url, headers={"accept-encoding": encoding}) as http:
                singles = [f"/matches/{each.id}/record.json" for each in matches]
                times = [
                    [timed(http, each) for each in (singles, ["/records.ndjson"])]
                    for _ in range(ROUNDS)
                ]
                answer = http.get("/records.ndjson")
            assert len(answer.content.splitlines()) == len(matches)
            one_by_one, streamed = (len(matches) / min(each) for each in zip(*times, strict=True))
            print(
                f"{url.partition(':')[0]}, {encoding}: {one_by_one:.0f} a second one by one, "
                f"{streamed:.0f} streamed, {streamed / one_by_one:.1f} times as fast; "
                f"{answer.num_bytes_downloaded / len(matches) / 1000:.0f} kB a match",
                flush=True,
            )


def timed(http: httpx.Client, paths: list[str]) -> float:
    began = time.perf_counter()
    for path in paths:
        with http.stream("GET", path, timeout=60) as answer:
            assert sum(map(len, answer.raise_for_status().iter_bytes()))
    return time.perf_counter() - began


def measure_memory(folder: Path) -> None:
    url, lines = f"sqlite:///{folder / 'many.db'}", folder / "all.ndjson"
    for size in growing(url):
        with closing(ProcessServer(url)) as server:
            wait_for_results(server, size)
        with closing(ProcessServer(url)) as server:
            peaks = {
                "--database": peak(lines, "export", "--all", "--database", url),
                "--server": peak(lines, "export", "--all", "--server", server.url),
                "the server": psutil.Process(server.process.pid).memory_info().rss / 2**20,
                "--parquet": peak(
                    folder / "out", "export", "--all", "--database", url, "--parquet", folder
                ),
                "verify": peak(folder / "out", "verify", lines),
            }
        assert len((folder / "out").read_bytes().splitlines()) == size
        print(
            f"{size} matches:",
            ", ".join(f"{n} {mib:.0f} MiB" for n, mib in peaks.items()),
            flush=True,
        )


def peak(output: Path, *arguments: object) -> float:
    """The most memory that one of a command's processes took, in MiB."""
    with output.open("wb") as file:
        command = [sys.executable, "-c", PEAK_KIB, *CIUB, *map(str, arguments)]
        result = subprocess.run(command, stdout=file, stderr=subprocess.PIPE, check=True)
    return int(result.stderr.split()[-1]) / 1024


if __name__ == "__main__":
    played = list(play_matches(player_ids(8), MATCHES, timedelta(weeks=6), random.Random(1)))
    events = sum(len(each.entries) for each in played)
    print(f"{MATCHES} matches of {events // MATCHES} events on average")
    with tempfile.TemporaryDirectory() as scratch, closing(Postgres()) as postgres:
        compare_downloads(f"sqlite:///{scratch}/whole.db", played)
        compare_downloads(postgres.new_database(), played)
        measure_memory(Path(scratch))
