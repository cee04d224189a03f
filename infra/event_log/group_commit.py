"""Appending to the log from one thread, with all that is waiting in one transaction."""

import asyncio
import queue
import threading
import time
from collections.abc import Callable, Sequence
from typing import NamedTuple

from infra.database.database import ANSWER_SECONDS, no_answer
from infra.event_log import Conflict, EventLog, EventRow, Head
from infra.telemetry import metrics


class _Append(NamedTuple):
    """One caller's rows, waiting to be written."""

    rows: Sequence[EventRow]
    after: Head | None
    on_commit: Callable[[], None]
    answer: asyncio.Future[None]


class GroupCommit:
    """Batches appends, and writes each batch in one transaction from its own thread.

    `after_batch` is called with the rows of each transaction, on the event loop.
    """

    def __init__(self, log: EventLog, after_batch: Callable[[Sequence[EventRow]], None]) -> None:
        self._log = log
        self._after_batch = after_batch
        self._loop = asyncio.get_running_loop()
        self._arrivals: list[_Append] = []
        self._waiting: queue.SimpleQueue[list[_Append] | None] = queue.SimpleQueue()
        self._began: float | None = None
        self._thread = threading.Thread(target=self._run, name="ciub-log", daemon=True)
        self._thread.start()

    @property
    def busy_seconds(self) -> float:
        """For how long the present transaction has run."""
        began = self._began
        return 0 if began is None else time.monotonic() - began

    def append(
        self, rows: Sequence[EventRow], after: Head | None, on_commit: Callable[[], None]
    ) -> asyncio.Future[None]:
        """Queues the rows, and returns a future that is done once they are durable.

        `after` is the event that they follow, if any. `on_commit` runs first, even if the caller
        is gone.
        """
        if not self._arrivals:
            # Woken sooner, the thread would only contend with the rest of this turn of the loop.
            self._loop.call_soon(self._hand_over)
        answer = self._loop.create_future()
        self._arrivals.append(_Append(rows, after, on_commit, answer))
        return answer

    async def close(self) -> None:
        """Writes what was accepted, then stops."""
        self._hand_over()
        self._waiting.put(None)
        await asyncio.to_thread(self._thread.join)

    def _hand_over(self) -> None:
        """Passes the appends of this turn of the loop to the thread."""
        arrivals, self._arrivals = self._arrivals, []
        self._waiting.put(arrivals)
        # One timer for them all, which is cheaper to let run out than to cancel.
        self._loop.call_later(ANSWER_SECONDS, _give_up, [append.answer for append in arrivals])

    def _run(self) -> None:
        while True:
            taken = [self._waiting.get()]
            while not self._waiting.empty():
                taken.append(self._waiting.get())
            if batch := [append for arrivals in taken for append in arrivals or ()]:
                self._began = time.monotonic()
                self._write(batch)
                self._began = None
            if None in taken:
                return

    def _write(self, batch: list[_Append]) -> None:
        rows = [row for append in batch for row in append.rows]
        try:
            with metrics.COMMIT_SECONDS.time():
                self._log.append(rows, [append.after for append in batch if append.after])
        except Exception as error:
            if isinstance(error, Conflict) and len(batch) > 1:
                for append in batch:  # one conflict rolled back the others too
                    self._write([append])
            else:
                self._loop.call_soon_threadsafe(self._fail, batch, error)
        else:
            self._loop.call_soon_threadsafe(self._succeed, batch, rows)

    def _succeed(self, batch: list[_Append], rows: list[EventRow]) -> None:
        # Callers resume only after this call, but then in time for the same write to each socket.
        for append in batch:
            if not append.answer.done():
                append.answer.set_result(None)
        for append in batch:
            append.on_commit()
        self._after_batch(rows)

    def _fail(self, batch: list[_Append], error: Exception) -> None:
        for append in batch:
            if not append.answer.done():
                append.answer.set_exception(error)


def _give_up(answers: list[asyncio.Future[None]]) -> None:
    for answer in answers:
        if not answer.done():
            answer.set_exception(no_answer())
