"""Staying subscribed to Redis."""

import asyncio
import logging
from collections.abc import Callable, Mapping
from typing import Final

import msgspec
from redis.asyncio import Redis
from redis.asyncio.client import PubSub
from redis.exceptions import RedisError

from infra.concurrency.loops import wait_for_flag
from infra.errors import first_line
from infra.telemetry import metrics

LULL_SECONDS: Final = 2.0
SILENCE_SECONDS: Final = 5.0
RECONNECT_SECONDS: Final = 1.0
PROBE_AGAIN_SECONDS: Final = 0.25  # the first may have overtaken the subscription

logger = logging.getLogger(__name__)


class Listener:
    """Passes each channel's messages to its handler, and reconnects whenever Redis is lost.

    It sends itself empty messages on its `own_channel`: only their arrival shows that all is well.
    """

    def __init__(
        self,
        client: Redis,
        handlers: Mapping[str, Callable[[bytes], None]],
        own_channel: str,
        on_connect: Callable[[], None],
    ) -> None:
        self._client = client
        self._handlers = {channel.encode(): handler for channel, handler in handlers.items()}
        self._own_channel = own_channel
        self._on_connect = on_connect
        self._is_connected: bool | None = None
        self._heard = asyncio.Event()

    async def run(self) -> None:
        while True:
            try:
                async with self._client.pubsub() as subscription, asyncio.TaskGroup() as tasks:
                    async with asyncio.timeout(SILENCE_SECONDS):
                        await subscription.subscribe(*self._handlers)
                    self._heard.clear()
                    tasks.create_task(self._probe())
                    tasks.create_task(self._listen(subscription))
            except* (RedisError, OSError) as failures:
                if self._is_connected is not False:
                    cause = first_line(failures.exceptions[0])
                    logger.warning("polling the log until Redis carries wake-ups: %s", cause)
                self._is_connected = False
                metrics.REDIS_CONNECTED.set(0)
            await asyncio.sleep(RECONNECT_SECONDS)

    async def _listen(self, subscription: PubSub) -> None:
        while True:
            reply = await subscription.get_message(timeout=None)
            if reply and reply["type"] == "message":
                self._heard.set()
                self._deliver(reply["channel"], reply["data"])
            elif reply:  # it has subscribed, perhaps anew: the library reconnects by itself too
                self._on_connect()

    async def _probe(self) -> None:
        while True:
            async with asyncio.timeout(SILENCE_SECONDS - LULL_SECONDS):
                while not self._heard.is_set():
                    await self._client.publish(self._own_channel, b"")
                    await wait_for_flag(self._heard, within=PROBE_AGAIN_SECONDS)
            if not self._is_connected:
                logger.info("hearing other replicas through Redis")
                self._is_connected = True
                metrics.REDIS_CONNECTED.set(1)
            self._heard.clear()
            await asyncio.sleep(LULL_SECONDS)

    def _deliver(self, channel: bytes, data: bytes) -> None:
        try:
            if data:
                self._handlers[channel](data)
        except (msgspec.DecodeError, UnicodeError, RecursionError):
            logger.warning("ignoring a message on %s that cannot be read", channel.decode())
