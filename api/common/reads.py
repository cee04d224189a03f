"""Running a read: queued fairly, charged to its client, and cancelled if the client disconnects."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Final

from starlette.responses import Response
from starlette.types import Receive, Send

from api.limits.read_queue import Place
from api.services import Services
from infra.concurrency.clients import IS_MOVE, take_turn
from infra.concurrency.interruption import Interruptible

LARGE_BYTES: Final = 32_768


class ClientGone(Exception):
    """The client has closed its connection, and waits for no answer."""


@asynccontextmanager
async def reading(
    services: Services, address: str, cost: float, *, can_be_shed: bool = True
) -> AsyncIterator[Place]:
    """Runs the block in the lane of reads, once the address has room for it.

    Raises `Refused` or `Overloaded` if the read is shed.
    """
    place = services.load.reads.place(address, cost)
    if can_be_shed:
        services.rates.admit_read()
        services.load.reads.check_room(place)
    earlier = IS_MOVE.set(False)
    try:
        await place.enter()
        await take_turn()
        yield place
    finally:
        place.leave()
        IS_MOVE.reset(earlier)


@asynccontextmanager
async def while_connected(receive: Receive) -> AsyncIterator[None]:
    """Interrupts the block with `ClientGone` if an HTTP client goes away."""

    async def watch() -> None:
        await until_disconnected(receive)
        block.interrupt(ClientGone())

    async with Interruptible() as block:
        watching = asyncio.create_task(watch())
        try:
            yield
        finally:
            watching.cancel()


async def until_disconnected(receive: Receive) -> None:
    while (await receive())["type"] != "http.disconnect":
        pass


async def deliver(response: Response, send: Send) -> None:
    """Sends a response, and returns once no large part of it is left in this process."""
    status, headers = response.status_code, response.raw_headers
    is_large = len(response.body) > LARGE_BYTES
    await send({"type": "http.response.start", "status": status, "headers": headers})
    await send({"type": "http.response.body", "body": response.body, "more_body": is_large})
    if is_large:
        await send({"type": "http.response.body"})  # uvicorn first waits for its buffer to empty
