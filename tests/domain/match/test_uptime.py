from datetime import UTC, datetime, timedelta

import pytest

from domain.match.uptime import Interval, Uptime

DAY = 24 * 60 * 60


def interval(start, end):
    noon = datetime(2026, 1, 1, 12, tzinfo=UTC)
    return Interval(noon + timedelta(seconds=start), noon + timedelta(seconds=end))


def test_an_outage_is_when_no_process_was_up():
    uptime = Uptime([interval(70, 90), interval(0, 50), interval(10, 20), interval(40, 60)])
    assert uptime.outages[1:] == [interval(60, 70)]
    assert uptime.known_until == interval(70, 90).end


@pytest.mark.parametrize(
    ("turn_seconds", "outages", "is_owed"),
    [
        (600, [], False),
        (600, [(-500, 0)], False),
        (600, [(600, 900)], False),
        (600, [(599.9, 600.2)], True),
        (600, [(591, 592)], True),
        (600, [(100, 159)], False),
        (600, [(100, 160)], True),
        (600, [(100, 130), (200, 230)], True),
        (60, [(10, 16)], True),
        (5, [(-4, -1)], False),
        (14 * DAY, [(DAY, DAY + 5), (8 * DAY, 8 * DAY + 5)], False),
        (14 * DAY, [(DAY, DAY + 60)], True),
    ],
)
def test_which_outages_spoil_a_clock(turn_seconds, outages, is_owed):
    edges = [-DAY, *(edge for outage in outages for edge in outage), 15 * DAY]
    uptime = Uptime(map(interval, edges[::2], edges[1::2]))
    assert uptime.owes_fresh_clock(interval(0, turn_seconds)) is is_owed


def test_a_clock_from_before_any_heartbeat_is_spoilt():
    assert Uptime([interval(700, 701)]).owes_fresh_clock(interval(0, 600))
