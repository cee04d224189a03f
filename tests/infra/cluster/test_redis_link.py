import asyncio

import pytest

from infra.cluster.redis_link import RedisLink


@pytest.mark.parametrize("options", ["", "?socket_timeout=5"])
def test_a_task_can_be_cancelled_at_any_point_of_a_call(redis_server, options):
    """A background job that missed its cancellation would keep the process from stopping."""

    async def misses_cancellation(link, after_turns):
        await link.start(lambda redis: redis.ping())  # connects
        call = link.start(lambda redis: redis.ping())
        for _ in range(after_turns):
            await asyncio.sleep(0)
        was_running = call.cancel()
        await asyncio.wait([call])
        return was_running and not call.cancelled()

    async def missed():
        link = RedisLink(redis_server.url + options)
        turns = [turn for turn in range(12) if await misses_cancellation(link, turn)]
        await link.close()
        return turns

    assert asyncio.run(missed()) == []
