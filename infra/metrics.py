"""What Prometheus can read at /metrics."""

from typing import Final

from prometheus_client import Counter, Gauge, Histogram

_SECONDS: Final = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10)

MOVES: Final = Counter("ciub_moves", "Moves committed by this process.")
REFUSALS: Final = Counter("ciub_refusals", "Commands refused.", ["code"])
CONFLICTS: Final = Counter("ciub_conflicts", "Appends that lost a race and were decided again.")
COMMAND_SECONDS: Final = Histogram(
    "ciub_command_seconds", "From accepting a command to its commit or refusal.", buckets=_SECONDS
)
COMMIT_SECONDS: Final = Histogram(
    "ciub_commit_seconds", "One transaction on the log.", buckets=_SECONDS
)
SUBSCRIBERS: Final = Gauge("ciub_subscribers", "Open GraphQL subscriptions.")
