"""Odds and suggestions for boards, computed away from the server and remembered."""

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
    def __init__(self) -> None:
        self._pool = WorkerPool()  # not the bots', so that no reader can delay a bot's move
        self._answers: LRUCache[object, asyncio.Task[Any]] = LRUCache(ANSWERS_KEPT)

    async def ask(self, question: Callable[[Position], T], position: Position, head: str) -> T:
        """`head` is the hash of the event that led to the position."""
        key = (question, head)
        answer: asyncio.Task[T] | None = self._answers.get(key)
        if answer is None or (answer.done() and answer.exception()):
            computing = self._pool.run(partial(question, position))
            answer = self._answers[key] = asyncio.create_task(computing)
        return await asyncio.shield(answer)

    async def close(self) -> None:
        await self._pool.close()
