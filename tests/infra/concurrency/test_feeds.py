import asyncio
from contextlib import aclosing

import pytest

from infra.concurrency.feeds import Feeds
from infra.errors import StorageUnavailable


class Values:
    """Values by key, which note each reading of them."""

    def __init__(self, **values):
        self.values, self.readings = values, []
        self.feeds, self._changed = Feeds(), asyncio.Queue()

    def follow(self, key):
        async def read():
            self.readings.append(key)
            if self.values[key] == "fail":
                raise StorageUnavailable
            return self.values[key]

        return self.feeds.follow("values", self._changes, key, read)

    async def set(self, key, value):
        self.values[key] = value
        self._changed.put_nowait(key)
        await self._changed.join()

    async def _changes(self, keys):
        while True:
            yield await self._changed.get()
            self._changed.task_done()


def test_followers_share_a_reading_and_a_slow_one_skips_to_the_newest():
    async def scenario():
        values = Values(key=1, other=1)
        quick, slow, idle = (values.follow(key) for key in ("key", "key", "other"))
        async with aclosing(quick), aclosing(slow), aclosing(idle):
            assert [await anext(each) for each in (quick, slow, idle)] == [1, 1, 1]
            for value in (2, 3):
                await values.set("key", value)
                assert await anext(quick) == value
            assert await anext(slow) == 3
            assert values.readings == ["key", "other", "key", "key"]

            for value in range(100):
                await values.set("other", value)
            assert values.readings.count("other") == 1  # nobody has asked for its next value
        assert len(values.feeds) == 0

    asyncio.run(scenario())


def test_an_equal_value_is_not_told_and_a_failure_is_not_kept():
    async def scenario():
        values = Values(key=1)
        async with aclosing(values.follow("key")) as one, aclosing(values.follow("key")) as other:
            assert await anext(one) == await anext(other) == 1
            told = asyncio.ensure_future(anext(one))
            await values.set("key", 1)
            while len(values.readings) < 2:  # noqa: ASYNC110
                await asyncio.sleep(0)
            await values.set("key", "fail")
            with pytest.raises(StorageUnavailable):
                await told
            values.values["key"] = 4
            assert await anext(other) == 4

    asyncio.run(scenario())
