"""A lock for each key, within one process."""

import asyncio
from collections.abc import Hashable
from weakref import WeakValueDictionary


class Locks:
    """Gives an `asyncio.Lock` for each key, and forgets those that nobody refers to."""

    def __init__(self) -> None:
        self._in_use: WeakValueDictionary[Hashable, asyncio.Lock] = WeakValueDictionary()

    def __getitem__(self, key: Hashable) -> asyncio.Lock:
        return self._in_use.setdefault(key, asyncio.Lock())
