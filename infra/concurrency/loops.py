"""Running a coroutine in a loop, and restarting it after an error."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Final

from infra.errors import StorageUnavailable

PAUSE_AFTER_FAILURE: Final = 1.0
LONGEST_REST: Final = 30.0

logger = logging.getLogger(__name__)


async def repeat(
    name: str,
    work: Callable[[], Awaitable[object]],
    *,
    every: float,
    woken_by: asyncio.Event | None = None,
    pause: float = 0,
    rest_factor: float = 0,
) -> None:
    """Runs `work` for ever, with the timing of a `Job`. It logs each error, and goes on."""
    woken_by = woken_by or asyncio.Event()
    while True:
        woken_by.clear()
        began = time.monotonic()
        try:
            # In a task of its own: on Python 3.11, a failed TaskGroup leaves its task marked as
            # cancelled, and this one's next timeout would then end it.
            await asyncio.ensure_future(work())
        except StorageUnavailable as error:
            logger.warning("%s waits for the database: %s", name, error)
            await asyncio.sleep(PAUSE_AFTER_FAILURE)
        except Exception:
            logger.exception("%s failed, and will try again", name)
            await asyncio.sleep(PAUSE_AFTER_FAILURE)
        else:
            rest = min(rest_factor * (time.monotonic() - began), LONGEST_REST)
            if pause:
                await asyncio.sleep(pause)
            await wait_for_flag(woken_by, within=max(every, rest))


async def wait_for_flag(flag: asyncio.Event, *, within: float) -> None:
    """Waits until the flag is set, but for no more than `within` seconds."""
    with suppress(TimeoutError):
        async with asyncio.timeout(within):
            await flag.wait()
