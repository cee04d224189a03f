"""Staying subscribed to a changing set of Redis channels."""

import asyncio
import logging
from collections.abc import Callable
from typing import Final

from redis import RedisError
from redis.asyncio import Redis
from redis.asyncio.client import PubSub

from infra.concurrency.loops import wait_for_flag
from infra.errors import first_line
from infra.telemetry import metrics

LULL_SECONDS: Final = 2.0
SILENCE_SECONDS: Final = 5.0
PROBE_AGAIN_SECONDS: Final = 0.25  # the first may have overtaken the subscription

logger = logging.getLogger(__name__)


class Subscriber:
    """Passes on the messages of its `channels`, and says when each subscription has begun.

    It sends itself empty messages on its `own_channel`: only their arrival shows that all is well.
    """

    def __init__(
        self,
        client: Redis,
        own_channel: bytes,
        on_message: Callable[[bytes, bytes], None],
        on_subscribed: Callable[[bytes], None],
    ) -> None:
        self.channels = {own_channel}
        self.confirmed: set[bytes] = set()
        self._client = client
        self._own_channel = own_channel
        self._on_message = on_message
        self._on_subscribed = on_subscribed
        self._is_connected: bool | None = None
        self._heard, self._changed = asyncio.Event(), asyncio.Event()

    def update(self) -> None:
        """Call it after changing `channels`."""
        self._changed.set()

    async def listen(self) -> None:
        """Returns when the connection is lost."""
        try:
            async with self._client.pubsub() as connection, asyncio.TaskGroup() as tasks:
                async with asyncio.timeout(SILENCE_SECONDS):
                    await connection.subscribe(self._own_channel)
                self._heard.clear()
                tasks.create_task(self._probe())
                tasks.create_task(self._receive(connection))
                tasks.create_task(self._keep_subscribed(connection))
        except* (RedisError, OSError) as failures:
            if self._is_connected is not False:
                cause = first_line(failures.exceptions[0])
                logger.warning("polling the log until Redis carries wake-ups: %s", cause)
            self._is_connected = False
            self.confirmed.clear()
            metrics.REDIS_CONNECTED.set(0)

    async def _keep_subscribed(self, connection: PubSub) -> None:
        asked = {self._own_channel}
        while True:
            self._changed.clear()
            added, dropped, asked = self.channels - asked, asked - self.channels, set(self.channels)
            if added:
                await connection.subscribe(*added)
            if dropped:
                self.confirmed -= dropped
                await connection.unsubscribe(*dropped)
            await self._changed.wait()

    async def _receive(self, connection: PubSub) -> None:
        while True:
            match await connection.get_message(timeout=None):
                case {"type": "message", "channel": channel, "data": data}:
                    self._heard.set()
                    if data:
                        self._on_message(channel, data)
                case {"type": "subscribe", "channel": channel}:  # the library reconnects too
                    self.confirmed.add(channel)
                    self._on_subscribed(channel)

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
