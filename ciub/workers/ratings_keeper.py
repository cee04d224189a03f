"""The worker that makes the ratings follow voids, bans and erasures, whoever made them."""

import asyncio
import logging
import time
from functools import partial
from typing import Final

from api.services import Services
from infra.concurrency.loops import repeat
from infra.errors import NeedsNewerRelease
from projections.ratings.no_show_rule import change_rule

LOOK_SECONDS: Final = 1.0
RELIST_SECONDS: Final = 3.0
REST_FACTOR: Final = 100
LULL_SECONDS: Final = 1.0
LONGEST_DELAY_SECONDS: Final = 30.0

logger = logging.getLogger(__name__)


class RatingsKeeper:
    """Begins each recount, and relists the players whom nobody else has."""

    def __init__(self, services: Services) -> None:
        self._services = services
        self._corrections = services.corrections
        self._has_changed_rule = False

    async def run(self) -> None:
        relist = self._corrections.relist
        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(repeat("keeping the ratings", self._look, every=LOOK_SECONDS))
            tasks.create_task(
                repeat("listing players", relist, every=RELIST_SECONDS, rest_factor=REST_FACTOR)
            )

    async def _look(self) -> None:
        store = self._services.store
        if not self._has_changed_rule:
            self._has_changed_rule = await store.database.in_writer(partial(change_rule, store))
        if await self._corrections.needs_recount():
            await self._wait_for_a_lull()
            try:
                await self._corrections.recount()
            except NeedsNewerRelease as error:
                logger.warning("leaving the recount to a newer release: %s", error)
                await asyncio.sleep(LONGEST_DELAY_SECONDS)

    async def _wait_for_a_lull(self) -> None:
        """Waits until the moderators pause, so that many voids cost one recount."""
        last_position = self._services.moderation.last_position
        give_up_at = time.monotonic() + LONGEST_DELAY_SECONDS
        while time.monotonic() < give_up_at:
            before = await last_position()
            await asyncio.sleep(LULL_SECONDS)
            if await last_position() == before:
                return
