import time


def eventually(condition, timeout=60, ignoring=()):
    """The first true value of `condition()`."""
    deadline = time.monotonic() + timeout
    while True:
        try:
            outcome = condition()
            if outcome:
                return outcome
        except ignoring as error:
            outcome = error
        if time.monotonic() > deadline:
            raise AssertionError(f"still {outcome!r} after {timeout} seconds")
        time.sleep(0.02)
