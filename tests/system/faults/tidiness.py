"""Leaving no process and no file behind, wherever a run is interrupted."""

import signal
import tempfile
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


@contextmanager
def leaving_nothing():
    """The first signal raises `KeyboardInterrupt`. Later ones must not cut the cleaning short."""
    for number in SIGNALS:
        signal.signal(number, _interrupt)
    with tempfile.TemporaryDirectory(prefix="ciub-faults-") as scratch:
        Path(scratch).chmod(0o711)  # PostgreSQL may run as another user
        tempfile.tempdir = scratch
        try:
            yield
        finally:
            _ignore_signals()
            tempfile.tempdir = None
            _kill_descendants()  # a server that was just starting has nobody to close it


def _interrupt(*_):
    _ignore_signals()
    raise KeyboardInterrupt


def _ignore_signals():
    for number in SIGNALS:
        signal.signal(number, signal.SIG_IGN)


def _kill_descendants():
    descendants = psutil.Process().children(recursive=True)
    for process in descendants:
        with suppress(psutil.NoSuchProcess):
            process.kill()
    psutil.wait_procs(descendants, timeout=5)
