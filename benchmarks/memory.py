"""What a socket, a subscription and a live match weigh, and whether memory levels off."""

import statistics
import time
from typing import Any

from benchmarks.harness import Bench, Target, report

CROWD, TABLES = 5_000, 1_000
LIVE, MOVES_A_MATCH, MINUTES = 500, 100, 30
SAMPLES_A_MINUTE = 6


def footprint(bench: Bench) -> None:
    """Each figure is the difference between two servers, after a while of slow play."""
    empty = _megabytes_after(bench)
    socket = (_megabytes_after(bench, silent=CROWD) - empty) / CROWD
    subscription = (_megabytes_after(bench, idle=CROWD) - empty) / CROWD - socket
    table = (_megabytes_after(bench, matches=TABLES + 1, seconds=45) - empty) / TABLES
    report("  a process, MB", f"{empty:.0f}")
    report("  a socket, KB", f"{socket * 1000:.0f}")
    report("  a subscription, KB", f"{subscription * 1000:.0f}")
    report(
        "  a table: two players' sockets and subscriptions, and a match, KB", f"{table * 1000:.0f}"
    )
    report("  so a live match, KB", f"{(table - 2 * (socket + subscription)) * 1000:.0f}")


def soak(bench: Bench) -> None:
    megabytes: list[float] = []
    with bench.ciub_on_sqlite() as target:

        def sample() -> None:
            for _ in range(MINUTES * SAMPLES_A_MINUTE):
                time.sleep(60 / SAMPLES_A_MINUTE)
                megabytes.append(_megabytes(target))

        load = {"matches": LIVE, "moves": MOVES_A_MATCH, "idle": CROWD}
        run = bench.load(target, sample, **load, seconds=MINUTES * 60)
    by_minute = [
        statistics.mean(megabytes[at : at + SAMPLES_A_MINUTE])
        for at in range(0, len(megabytes), SAMPLES_A_MINUTE)
    ]
    report("  MB, minute by minute", " ".join(f"{value:.1f}" for value in by_minute))
    report("  meanwhile", f"{run.raw['moves']:,} moves, {run.moves_per_second:,.0f} a second")
    measure = f"peak MB with {CROWD:,} idle subscriptions beside {LIVE} live matches"
    report(measure, f"{max(megabytes):.0f}", "under 600", max(megabytes) < 600)
    last_third = by_minute[-MINUTES // 3 :]
    swing = max(last_third) / min(last_third)
    report(
        "the last third's highest minute over its lowest",
        f"{swing:.4f}",
        "at most 1.01",
        swing <= 1.01,
    )


def _megabytes(target: Target) -> float:
    return target.processes[0].memory_info().rss / 1e6


def _megabytes_after(bench: Bench, **options: Any) -> float:
    found = []
    options = {"matches": 1, "pause": 2000, "seconds": 10, **options}
    with bench.ciub_on_sqlite() as target:

        def sample() -> None:
            time.sleep(options["seconds"] - 1)
            found.append(_megabytes(target))

        bench.load(target, sample, **options)
    return found[0]
