"""Tuning the garbage collector and the allocator for a process that runs for months."""

import ctypes
import gc
import os
import platform
from typing import Final

_M_ARENA_MAX: Final = -8


def share_one_heap() -> None:
    """Makes glibc serve all threads from one heap. Call it before any thread starts.

    Otherwise each thread has its own, which grows to the largest job that it ever happens to get.
    """
    if platform.libc_ver()[0] == "glibc" and "MALLOC_ARENA_MAX" not in os.environ:
        ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)


def tune_garbage_collector() -> None:
    """Makes garbage collection rarer, and exempts from it everything that exists by now.

    The schema and the libraries live for ever, and looking through them again delays moves.
    """
    gc.collect()
    gc.freeze()
    # Closed sockets leave cycles. A full collection takes them, after 700,000 more objects.
    gc.set_threshold(10_000, 5, 10)
