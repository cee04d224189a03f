"""Waiting between attempts."""

import logging
import random
import threading
import time
from typing import Final

from ciub.client.errors import ClientError

FIRST_PAUSE: Final = 0.05
LONGEST_PAUSE: Final = 2.0

logger = logging.getLogger("ciub.client")


class Backoff:
    """Pauses ever longer between attempts, and gives up after `seconds`.

    That time starts now, and again at the first call of `wait_after` after a `reset`.
    """

    def __init__(self, seconds: float, closed: threading.Event) -> None:
        self._seconds = seconds
        self._closed = closed
        self._deadline: float | None = time.monotonic() + seconds
        self._pause = FIRST_PAUSE

    def reset(self) -> None:
        self._deadline, self._pause = None, FIRST_PAUSE

    def wait_after(self, error: ClientError) -> None:
        """Returns when it is time to try again. Raises the error if that time is too far off."""
        now = time.monotonic()
        is_first = self._pause == FIRST_PAUSE
        if self._deadline is None:
            self._deadline = now + self._seconds
        asked_for = error.retry_after or 0
        if now + asked_for >= self._deadline:
            raise error from None
        if is_first:
            is_routine = error.code == "RATE_LIMITED" and asked_for < LONGEST_PAUSE
            level = logging.INFO if is_routine else logging.WARNING
            logger.log(level, "%s (trying again for up to %g seconds)", error, self._seconds)
        # At random, so that the clients of a restarted server do not all come back at once.
        self._closed.wait(asked_for + self._pause * random.uniform(0.5, 1))
        self._pause = min(2 * self._pause, LONGEST_PAUSE)
