"""Several servers on one port: forking and stopping them, and replacing any that die or hang."""

import asyncio
import logging
import mmap
import os
import signal
import sys
import threading
from contextlib import ExitStack
from dataclasses import replace
from typing import Final, NamedTuple

from ciub.listening import listen
from ciub.settings import Settings
from infra.database.url import parse_database_url
from infra.errors import SetupError
from infra.telemetry.pooled_metrics import PooledMetrics, private_sockets

RESTART_SECONDS: Final = 1.0
# A server counts as hung after so many of the supervisor's seconds without a sign of life.
HUNG_SECONDS: Final = 6
HUNG_SECONDS_AT_START_OR_STOP: Final = 60
ALIVE_EVERY_SECONDS: Final = 0.5

logger = logging.getLogger(__name__)


class Child(NamedTuple):
    """One of the supervisor's servers, as it sees itself. They are numbered from 1."""

    number: int
    settings: Settings
    metrics: PooledMetrics
    supervisor: int
    signs_of_life: mmap.mmap  # a byte for each server, which the supervisor clears

    def report_ready(self) -> None:
        """Call it on the event loop, which from then on shows that it runs."""
        self._report_alive()
        if os.getppid() == self.supervisor:
            os.kill(self.supervisor, signal.SIGUSR1)

    def _report_alive(self) -> None:
        self.signs_of_life[self.number] = True
        asyncio.get_running_loop().call_later(ALIVE_EVERY_SECONDS, self._report_alive)


def fork_servers(settings: Settings) -> Child:
    """Returns in each of `settings.workers` new processes. This one stays here, and then exits.

    Call it before any thread starts. Raises `SetupError` if the servers cannot share the work.
    """
    _check(settings)
    # Alone, since a port that is open to sharing would be shared with a server that runs already.
    with ExitStack() as trials:
        port, metrics_port = (
            None
            if each is None
            else trials.enter_context(listen(settings.host, each)).getsockname()[1]
            for each in (settings.port, settings.metrics_port)
        )
    settings = replace(settings, port=port, metrics_port=metrics_port)
    return _Supervisor(settings).run()


def _check(settings: Settings) -> None:
    if sys.platform != "linux":
        need = "Linux, which spreads a port's connections over processes; use a proxy and replicas"
    elif parse_database_url(settings.database_url).get_backend_name() == "sqlite":
        need = "PostgreSQL, since processes would only wait for each other to write to SQLite"
    elif not settings.redis_url:
        need = "Redis, to tell the processes of each other's moves; set CIUB_REDIS_URL"
    else:
        return
    raise SetupError(f"--workers {settings.workers} needs {need}")


class _Supervisor:
    """Starts one server first, so that a wrong setting is reported once, and then the rest."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._sockets = private_sockets(settings.workers)
        self._lifeline = os.pipe()  # the system closes it however this process ends
        self._running: dict[int, int] = {}  # each one's number, by its process id
        self._signs_of_life = mmap.mmap(-1, settings.workers + 1)
        self._seconds_left: dict[int, int] = {}  # until it counts as hung, by its number
        self._signals = {signal.SIGTERM, signal.SIGINT, signal.SIGCHLD, signal.SIGUSR1}
        self._has_started = self._is_stopping = False
        self._status = 0

    def run(self) -> Child:
        signal.pthread_sigmask(signal.SIG_BLOCK, self._signals)
        due = {1}
        while self._running or not self._is_stopping:
            for number in sorted(due):
                if child := self._fork(number):
                    return child
            due = self._await_signal()
        sys.exit(self._status)

    def _fork(self, number: int) -> Child | None:
        supervisor, self._signs_of_life[number] = os.getpid(), False
        self._seconds_left[number] = HUNG_SECONDS_AT_START_OR_STOP
        if process := os.fork():
            self._running[process] = number
            return None
        os.setpgid(0, 0)  # or Ctrl-C would reach it twice, which means to stop at once
        os.close(self._lifeline[1])
        threading.Thread(target=_stop_at_end_of, args=[self._lifeline[0]], daemon=True).start()
        signal.pthread_sigmask(signal.SIG_UNBLOCK, self._signals)
        metrics = PooledMetrics(self._sockets, number)
        return Child(number, self._settings, metrics, supervisor, self._signs_of_life)

    def _await_signal(self) -> set[int]:
        """Acts on the next signal, and gives the numbers of the servers to start then."""
        found = signal.sigtimedwait(self._signals, RESTART_SECONDS)
        match found and found.si_signo:
            case signal.SIGTERM | signal.SIGINT as stop:
                self._is_stopping = True
                for process in self._running:
                    os.kill(process, stop)
            case signal.SIGCHLD:
                self._reap()
                return set()  # its replacement waits for a quiet second
            case signal.SIGUSR1:
                self._has_started = True
            case None if self._has_started:
                self._kill_the_hung()
        if self._is_stopping or not self._has_started:
            return set()
        return {*range(1, self._settings.workers + 1)} - {*self._running.values()}

    def _kill_the_hung(self) -> None:
        """Counts quiet seconds, not the clock's, so that a pause of the machine kills nobody."""
        patience = HUNG_SECONDS_AT_START_OR_STOP if self._is_stopping else HUNG_SECONDS
        for process, number in self._running.items():
            if self._signs_of_life[number]:
                self._signs_of_life[number], self._seconds_left[number] = False, patience
            self._seconds_left[number] -= 1
            if self._seconds_left[number] == -1:
                logger.error("worker %d does not answer; killing it", number)
                os.kill(process, signal.SIGKILL)

    def _reap(self) -> None:
        """Collects all that have ended. As a container's first process, it inherits others too."""
        while self._running and (ended := os.waitpid(-1, os.WNOHANG))[0]:
            number, status = self._running.pop(ended[0], None), os.waitstatus_to_exitcode(ended[1])
            if number is None or self._is_stopping:
                continue
            if self._has_started:
                how = f"by signal {-status}" if status < 0 else f"with status {status}"
                logger.error("worker %d has ended %s; starting it again", number, how)
            else:
                self._is_stopping, self._status = True, max(status, 1)


def _stop_at_end_of(lifeline: int) -> None:
    os.read(lifeline, 1)
    os.kill(os.getpid(), signal.SIGTERM)
