"""The service's outages, and what they mean for a turn's clock."""

from collections.abc import Iterable
from datetime import UTC, datetime, timedelta
from typing import Final, NamedTuple

# An outage this near to a deadline may have kept a move out, however short it was.
LAST_MOMENTS: Final = timedelta(seconds=10)
# Otherwise a clock bears a small loss. If it did not, each deployment would renew a 14-day turn.
BEARABLE_LOSS: Final = timedelta(minutes=1)
BEARABLE_SHARE: Final = 0.1


class Interval(NamedTuple):
    """A span of time."""

    start: datetime
    end: datetime


class Uptime:
    """The service's outages, worked out from the intervals in which some process was up.

    All time before the first interval is an outage, and so is any process's stall. Nothing is
    known after `known_until`.
    """

    def __init__(self, intervals: Iterable[Interval], stalls: Iterable[Interval] = ()) -> None:
        lost = list(stalls)
        self.known_until = datetime.min.replace(tzinfo=UTC)
        for start, end in sorted(intervals):
            if start > self.known_until:
                lost.append(Interval(self.known_until, start))
            self.known_until = max(self.known_until, end)
        self.outages = _merged(lost)

    def owes_fresh_clock(self, clock: Interval) -> bool:
        """Whether outages took so much of this turn's time that its clock must start again."""
        bearable = min(BEARABLE_LOSS, (clock.end - clock.start) * BEARABLE_SHARE)
        last_moments = Interval(max(clock.start, clock.end - LAST_MOMENTS), clock.end)
        return self._lost(clock) >= bearable or bool(self._lost(last_moments))

    def _lost(self, interval: Interval) -> timedelta:
        overlaps = (
            min(end, interval.end) - max(start, interval.start) for start, end in self.outages
        )
        return sum((each for each in overlaps if each > timedelta()), timedelta())


def _merged(intervals: Iterable[Interval]) -> list[Interval]:
    """The same time, in order and without overlaps."""
    merged: list[Interval] = []
    for start, end in sorted(intervals):
        if merged and start <= merged[-1].end:
            merged[-1] = Interval(merged[-1].start, max(merged[-1].end, end))
        else:
            merged.append(Interval(start, end))
    return merged
