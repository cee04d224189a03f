"""The system's limit on open files, which every connection counts against."""

import logging
import math
import sys
import time
from contextlib import suppress
from typing import Final

SPARE_FILES: Final = 16  # the database and the page's files may take the very last ones
QUIET_SECONDS: Final = 60

# macOS has no hard limit, yet refuses a soft one above a maximum of its own.
_LOWER_TRIES: Final = (1_048_576, 245_760, 122_880, 61_440, 24_576, 10_240)

logger = logging.getLogger(__name__)


def raise_open_file_limit() -> None:
    """Raises this process's soft limit to the hard one, or as near as the system allows."""
    if sys.platform == "win32":
        return
    import resource

    hard = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    soft = _soft_limit()
    for wanted in _LOWER_TRIES if hard == resource.RLIM_INFINITY else (hard, *_LOWER_TRIES):
        if wanted <= soft:
            return
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
            return


class OpenFileWatch:
    """Warns when the files run out, since uvloop then drops new connections without a word."""

    def __init__(self) -> None:
        self._quiet_until = -math.inf

    def note(self, file_number: int) -> None:
        """Warns if a new connection's file descriptor is near the limit."""
        limit = _soft_limit()
        if file_number >= limit - SPARE_FILES and time.monotonic() >= self._quiet_until:
            self._quiet_until = time.monotonic() + QUIET_SECONDS
            logger.warning(
                "ciub is reaching its limit of %d open files, beyond which new connections are "
                "dropped; raise the hard limit (ulimit -Hn), or add a replica",
                limit,
            )


def _soft_limit() -> float:
    if sys.platform == "win32":
        return math.inf
    import resource

    soft = resource.getrlimit(resource.RLIMIT_NOFILE)[0]
    return math.inf if soft == resource.RLIM_INFINITY else soft
