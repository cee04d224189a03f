import time

import psutil


def eventually(condition, timeout=60, ignoring=()):
    """The first true value of `condition()`."""
    began = time.monotonic()
    while True:
        try:
            outcome = condition()
            if outcome:
                return outcome
        except ignoring as error:
            outcome = error
        if (waited := time.monotonic() - began) > timeout:
            raise AssertionError(f"still {outcome!r} after {timeout} seconds")
        time.sleep(min(0.02 + waited / 20, 0.2))  # asking costs the CPU that it waits for


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False
