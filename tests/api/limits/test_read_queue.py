import asyncio

import pytest

from api.limits import read_queue
from api.limits.limits import Limits
from api.limits.read_queue import BYTES_PER_UNIT, ROOM, ReadQueue
from domain.refusals import Refused
from infra.errors import Overloaded


async def entering(*places):
    tasks = [asyncio.create_task(place.enter()) for place in places]
    await asyncio.sleep(0)
    return tasks


async def are_in(tasks):
    await asyncio.sleep(0)
    return [task.done() for task in tasks]


def test_costly_reads_of_one_address_wait_for_each_other_and_for_nobody_else():
    async def scenario():
        queue = ReadQueue(Limits())
        first, gone, last = (queue.place("greedy", ROOM) for _ in range(3))
        tasks = await entering(
            first, gone, last, queue.place("greedy", 10), queue.place("other", ROOM)
        )
        assert await are_in(tasks) == [True, False, False, True, True]

        tasks[1].cancel()
        first.hold_answer(10 * BYTES_PER_UNIT)
        assert await are_in(tasks[2:3]) == [False]  # an unread answer keeps its room
        first.leave()
        assert await are_in(tasks[2:3]) == [True]

    asyncio.run(scenario())


def test_a_full_line_refuses_its_own_address(monkeypatch):
    monkeypatch.setattr(read_queue, "MOST_WAITING", 2)

    async def scenario():
        queue = ReadQueue(Limits())
        await entering(*(queue.place("greedy", ROOM) for _ in range(3)))
        queue.check_room(queue.place("other", ROOM))
        with pytest.raises(Refused, match="2 reads waiting"):
            queue.check_room(queue.place("greedy", ROOM))

    asyncio.run(scenario())


def test_a_full_server_sheds_costly_reads_first_and_a_newcomers_cheap_one_never():
    async def scenario():
        queue = ReadQueue(Limits())
        places = [queue.place(f"address {n}", ROOM) for n in range(16)]
        await entering(*places[:8], queue.place("regular", 10))
        queue.check_room(queue.place("regular", 10))
        with pytest.raises(Overloaded):
            queue.check_room(queue.place("newcomer", ROOM))

        await entering(*places[8:])
        queue.check_room(queue.place("newcomer", 10))
        with pytest.raises(Overloaded):
            queue.check_room(queue.place("regular", 10))

        for place in places:
            place.leave()
        queue.check_room(queue.place("newcomer", ROOM))

    asyncio.run(scenario())
