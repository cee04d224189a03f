from datetime import UTC, datetime, timedelta

from infra.ids import new_id
from infra.webhooks.deliveries import Attempt, Delivery

NOON = datetime(2026, 1, 1, 12, tzinfo=UTC)
DELIVERY = Delivery.new(new_id(), "cause", "YOUR_TURN", NOON, {})


def test_retries_come_after_5_and_30_seconds_and_then_further_apart_for_a_day():
    delivery, pauses = DELIVERY, []
    while (delivery := delivery.after(Attempt(500, "status 500"), delivery.due_at)).due_at:
        assert delivery.off_reason is None
        pauses.append((delivery.due_at - delivery.attempted_at).total_seconds())
    assert pauses[:2] == [5, 30] and pauses == sorted(pauses)
    assert timedelta(hours=24) < delivery.attempted_at - NOON < timedelta(hours=25)
    assert delivery.off_reason == "a delivery failed for a day: status 500"


def test_retry_after_lengthens_a_pause_but_only_so_far():
    pauses = [
        DELIVERY.after(Attempt(429, "busy", asked), NOON).due_at - NOON for asked in (1, 60, 10**8)
    ]
    assert [pause.total_seconds() for pause in pauses] == [5, 60, 3600]
