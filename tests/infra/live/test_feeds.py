import asyncio
from contextlib import aclosing

import pytest

from infra.errors import StorageUnavailable
from infra.live.feeds import Feeds


def test_followers_share_one_source_and_its_failure():
    async def scenario():
        values, runs = asyncio.Queue(), []

        async def source():
            runs.append("run")
            while (value := await values.get()) != "fail":
                yield value
            raise StorageUnavailable

        feeds = Feeds()
        quick, slow = feeds.follow("key", source), feeds.follow("key", source)
        values.put_nowait(1)
        assert (await anext(quick), await anext(slow)) == (1, 1)
        for value in (2, 3):
            values.put_nowait(value - 1)  # no change
            values.put_nowait(value)
            assert await anext(quick) == value
        assert await anext(slow) == 3
        assert len(runs) == 1

        values.put_nowait("fail")
        with pytest.raises(StorageUnavailable):
            await anext(quick)
        values.put_nowait(4)
        async with aclosing(feeds.follow("key", source)) as newcomer:
            assert await anext(newcomer) == 4
        with pytest.raises(StorageUnavailable):
            await anext(slow)

    asyncio.run(scenario())
