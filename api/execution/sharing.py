"""Executing a subscription's selection once for all the subscribers who asked the same."""

import asyncio
from collections.abc import Awaitable, Callable, Hashable
from typing import Final

from msgspec import Struct

from infra.concurrency.clients import current_slice

# Long enough for one fan-out, and too short for a name or the server's time to grow stale.
SHARE_SECONDS: Final = 0.1


class Answer(Struct):
    text: bytes
    suits_everyone: bool


class SharedAnswers:
    """Recent answers, by operation and variables.

    Unlike `SingleFlightCache`, it executes in the first caller's own task and context, and only the
    answer shows whether it may be shared.
    """

    def __init__(self) -> None:
        # An answer, an execution that is under way, or None if everybody needs their own.
        self._recent: dict[Hashable, bytes | asyncio.Future[None] | None] = {}

    async def answer(self, key: Hashable, execute: Callable[[], Awaitable[Answer]]) -> bytes:
        """The first caller executes. The others take its text, unless that is for it alone."""
        if (time_slice := current_slice()) and time_slice.may_have_to_wait:
            key = key, time_slice  # it may have to wait for its turns, and nobody else should
        while key in self._recent:
            found = self._recent[key]
            if found is None or isinstance(found, bytes):
                return found or (await execute()).text
            # It may be held up in its own queues. Then its key goes, and another takes over.
            await asyncio.wait([found], timeout=SHARE_SECONDS)
        under_way = asyncio.get_running_loop().create_future()
        self._note(key, under_way)
        try:
            answer = await execute()
            self._note(key, answer.text if answer.suits_everyone else None)
            return answer.text
        finally:
            if self._recent.get(key) is under_way:
                self._recent[key] = None
            under_way.set_result(None)

    def _note(self, key: Hashable, found: bytes | asyncio.Future[None] | None) -> None:
        if not self._recent:
            asyncio.get_running_loop().call_later(SHARE_SECONDS, self._recent.clear)
        self._recent[key] = found
