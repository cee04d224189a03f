"""One message to one webhook, and what follows from an attempt to send it."""

import uuid
from collections.abc import Mapping
from datetime import datetime, timedelta
from typing import Final, NamedTuple

import msgspec

TEST: Final = "TEST"
# The pauses after each failure. Together they make a little over a day.
RETRY_SECONDS: Final = (5, 30, 120, 600, 1800, 3600, 7200, 14_400, 28_800, 32_400)
LONGEST_RETRY_AFTER: Final = 3600
GONE: Final = 410


class Attempt(NamedTuple):
    """What came of one request. Without a `problem`, it was delivered."""

    status_code: int | None
    problem: str | None
    retry_after: float = 0


class Delivery(NamedTuple):
    """A row of `webhook_deliveries`. `due_at` is None once it is delivered or given up."""

    webhook_id: str
    id: str
    type: str
    body: str
    created_at: datetime
    due_at: datetime | None
    attempts: int = 0
    attempted_at: datetime | None = None
    status_code: int | None = None
    problem: str | None = None

    @classmethod
    def new(
        cls, webhook_id: str, cause: str, type: str, at: datetime, data: Mapping[str, object]
    ) -> "Delivery":
        """One `cause` always gives the same id, so that a repeat is recognised."""
        id = f"msg_{uuid.uuid5(uuid.UUID(webhook_id), f'{type} {cause}').hex}"
        body = msgspec.json.encode({"type": type, "timestamp": at, "data": data}).decode()
        return cls(webhook_id, id, type, body, at, due_at=at)

    def after(self, attempt: Attempt, now: datetime) -> "Delivery":
        """This delivery with one more attempt, and the time of the next if there is to be one."""
        due_at = None
        is_retried = attempt.problem and attempt.status_code != GONE and self.type != TEST
        if is_retried and self.attempts < len(RETRY_SECONDS):
            asked = min(attempt.retry_after, LONGEST_RETRY_AFTER)
            due_at = now + timedelta(seconds=max(RETRY_SECONDS[self.attempts], asked))
        return self._replace(
            due_at=due_at,
            attempts=self.attempts + 1,
            attempted_at=now,
            status_code=attempt.status_code,
            problem=attempt.problem,
        )

    @property
    def off_reason(self) -> str | None:
        """Why its last attempt speaks for switching its webhook off, if it does."""
        if self.due_at or not self.problem or self.type == TEST:
            return None
        return (
            self.problem
            if self.status_code == GONE
            else f"a delivery failed for a day: {self.problem}"
        )
