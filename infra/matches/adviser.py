"""Odds and suggestions for boards."""

import asyncio
from collections.abc import Callable
from functools import partial
from typing import Any, Final, TypeVar

from cachetools import LRUCache

from domain.game.position import Position
from infra.concurrency.worker_pool import WorkerPool

T = TypeVar("T")

ANSWERS_KEPT: Final = 2000


class Adviser:
    """Computes answers about positions in worker processes, and caches them."""

    def __init__(self) -> None:
        self._pool = WorkerPool()  # not the bots', so that no reader can delay a bot's move
        self._answers: LRUCache[object, asyncio.Task[Any]] = LRUCache(ANSWERS_KEPT)

    async def ask(self, question: Callable[[Position], T], position: Position, head: str) -> T:
        """The result of `question(position)`, computed once for all who ask.

        `head` is the hash of the event that led to the position, and stands for it in the cache.
        """
        key = (question, head)
        answer: asyncio.Task[T] | None = self._answers.get(key)
        if answer is None or (answer.done() and answer.exception()):
            computing = self._pool.run(partial(question, position))
            answer = self._answers[key] = asyncio.create_task(computing)
        return await asyncio.shield(answer)

    async def close(self) -> None:
        await self._pool.close()
