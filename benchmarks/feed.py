"""What followers of the feed of all events cost, and whether one keeps up with a busy server."""

import tempfile

from benchmarks.harness import Bench, Run, ratios, report, report_ratio, spread

MANY = 100
PACED = {"matches": 50, "pause": 500}  # a hundred moves a second


def followers(bench: Bench) -> None:
    def run(count: int, **options: int) -> Run:
        with (
            tempfile.TemporaryDirectory() as folder,
            bench.ciub_at(f"sqlite:///{folder}/db", CIUB_RATE_LIMIT="on") as target,
        ):
            return bench.load(target, followers=count, apart=True, **options)

    rounds = [(run(0), run(1), run(1, **PACED), run(MANY, **PACED)) for _ in range(bench.rounds)]
    alone, followed, one, many = zip(*rounds, strict=True)
    rates = [[each.moves_per_second for each in side] for side in (followed, alone)]
    report("moves a second with one follower", spread(rates[0], 0))
    report_ratio("  over those with none", ratios(*rates))
    report("  the follower's longest lag, ms", spread([each.raw["lag"] for each in followed], 0))
    costs = [[each.cpu_per_move for each in side] for side in (many, one)]
    report_ratio(f"the server's CPU with {MANY} followers over one, paced", ratios(*costs))
    added = [(more - less) / (MANY - 1) for more, less in zip(*costs, strict=True)]
    report("  µs a move for each added follower", spread(added, 1))
