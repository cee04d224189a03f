"""What 1,000 webhooks cost, of which half never answer."""

from benchmarks.harness import Bench, report, report_ratio, spread
from benchmarks.peer import alternate, faster

MATCHES = 500  # of two players, each with a webhook
WARM_UP_SECONDS = 15  # by then the first requests have hung for as long as they may


def half_hanging(bench: Bench) -> None:
    load = {"matches": MATCHES, "warmup": min(WARM_UP_SECONDS, 2 * bench.seconds)}
    for name, start in (("SQLite", bench.ciub_on_sqlite), ("PostgreSQL", bench.ciub_on_postgres)):
        if not bench.wants(name):
            continue
        hooked = f"{name} with webhooks"
        runs = alternate(bench, {name: (start, load), hooked: (start, {**load, "hooks": True})})
        for what in ("delivered", "hung"):
            report(f"  requests {what}", spread([run.raw[what] for run in runs[hooked]], 0))
        seconds = [run.raw.get("deliveryP99", float("inf")) / 1000 for run in runs[hooked]]
        report_ratio("p99 from an event to its delivery, seconds", seconds, at_most=2)
        faster(runs, hooked, name, at_least=0.9)
