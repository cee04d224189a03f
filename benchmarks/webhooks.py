"""What 1,000 webhooks cost, of which half never answer."""

from collections.abc import Sequence

from benchmarks.harness import Bench, Run, report, report_ratio, spread
from benchmarks.peer import alternate, faster

MATCHES = 500  # of two players, each with a webhook
WARM_UP_SECONDS = 15  # by then the first requests have hung for as long as they may
PAUSE_MS = 2000  # between a table's moves, which leaves the server time to spare


def half_hanging(bench: Bench) -> None:
    load = {"matches": MATCHES, "warmup": min(WARM_UP_SECONDS, 2 * bench.seconds)}
    for name, start in (("SQLite", bench.ciub_on_sqlite), ("PostgreSQL", bench.ciub_on_postgres)):
        if not bench.wants(name):
            continue
        hooked, paced = f"{name} with webhooks", f"{name} with webhooks, paced"
        scenarios = {
            name: (start, load),
            hooked: (start, {**load, "hooks": True}),
            paced: (start, {**load, "hooks": True, "pause": PAUSE_MS}),
        }
        runs = alternate(bench, scenarios)
        faster(runs, hooked, name, at_least=0.9)
        for each in (hooked, paced):
            report_deliveries(each, runs[each])


def report_deliveries(name: str, runs: Sequence[Run]) -> None:
    seconds = [run.raw.get("deliveryP99", float("inf")) / 1000 for run in runs]
    report_ratio(f"{name}, p99 from an event to its delivery, seconds", seconds, at_most=2)
    for what in ("delivered", "hung"):
        report(f"  requests {what}", spread([run.raw[what] for run in runs], 0))
