"""Spreading a command's work over the cores."""

import multiprocessing
import os
import signal
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from contextlib import contextmanager
from itertools import chain, islice
from typing import Final, TypeVar

A = TypeVar("A")
R = TypeVar("R")

MOST_WORKERS: Final = 61  # what a process pool allows on every system
_AHEAD: Final = 4  # items for each worker


def cores() -> int:
    usable = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(usable or 1, MOST_WORKERS)


def in_parallel(work: Callable[[A], R], items: Iterable[A], workers: int) -> Iterator[R]:
    """Like `map`, in other processes. It reads only a little ahead, so that memory stays flat."""
    items = iter(items)
    first = list(islice(items, workers))
    if len(first) < 2:
        yield from map(work, chain(first, items))
        return
    with worker_pool(len(first)) as pool:
        running: deque[Future[R]] = deque()
        for item in chain(first, items):
            running.append(pool.submit(work, item))
            if len(running) > _AHEAD * workers:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()


@contextmanager
def worker_pool(workers: int) -> Iterator[ProcessPoolExecutor]:
    """Processes that leave Ctrl-C to this one, which then cancels what has not begun."""
    pool = ProcessPoolExecutor(
        workers,
        multiprocessing.get_context("spawn"),
        signal.signal,
        (signal.SIGINT, signal.SIG_IGN),
    )
    try:
        yield pool
    finally:
        pool.shutdown(cancel_futures=True)
