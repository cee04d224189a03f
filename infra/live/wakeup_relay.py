"""Carrying wake-ups between replicas, through Redis. Any of them may be lost on the way."""

import asyncio
import logging
import secrets
from functools import partial
from typing import Final

import msgspec
from redis.asyncio import Redis
from redis.asyncio.client import PubSub
from redis.exceptions import RedisError

from domain.match.ids import MatchId
from infra.errors import first_line
from infra.live.redis_link import RedisLink, RedisUse
from infra.live.wakeups import Wakeup, Wakeups
from infra.telemetry import metrics

CHANNEL: Final = "ciub:wakeups"
DEBOUNCE_SECONDS: Final = 0.002  # after a message, so that under load one carries many commits
LULL_SECONDS: Final = 2.0
SILENCE_SECONDS: Final = 5.0
RECONNECT_SECONDS: Final = 1.0

logger = logging.getLogger(__name__)


class _Message(msgspec.Struct):
    """A wake-up as it travels through Redis. `sender` lets a process skip its own."""

    sender: str
    versions: dict[MatchId, int] = {}
    types: set[str] = set()


_decoder: Final = msgspec.json.Decoder(_Message)


async def relay_wakeups(wakeups: Wakeups, redis: RedisLink) -> None:
    """Publishes this process's wake-ups and delivers the others', for ever, if there is a Redis."""
    if redis.client is None:
        return
    me = secrets.token_hex(8)
    async with asyncio.TaskGroup() as tasks:
        tasks.create_task(_publish(wakeups, RedisUse(redis, "wakeups"), me))
        tasks.create_task(_Subscriber(wakeups, me).run(redis.client))


async def _publish(wakeups: Wakeups, redis: RedisUse, me: str) -> None:
    waiting = _Message(me)
    news = asyncio.Event()

    def collect(wakeup: Wakeup) -> None:
        waiting.versions.update(wakeup.versions)
        waiting.types.update(wakeup.types)
        news.set()

    async def send(client: Redis, message: bytes) -> None:
        await client.publish(CHANNEL, message)

    wakeups.relays.add(collect)
    try:
        while await news.wait():
            news.clear()
            message, waiting = msgspec.json.encode(waiting), _Message(me)
            await redis.attempt(partial(send, message=message), patiently=True)
            await asyncio.sleep(DEBOUNCE_SECONDS)
    finally:
        wakeups.relays.remove(collect)


class _Subscriber:
    """Delivers other processes' wake-ups, and reconnects whenever Redis is lost."""

    def __init__(self, wakeups: Wakeups, me: str) -> None:
        self._wakeups = wakeups
        self._me = me
        self._is_connected: bool | None = None

    async def run(self, client: Redis) -> None:
        while True:
            try:
                async with client.pubsub() as subscription:
                    async with asyncio.timeout(SILENCE_SECONDS):
                        await subscription.subscribe(CHANNEL)
                    await self._listen(client, subscription)
            except (RedisError, OSError) as failure:
                if self._is_connected is not False:
                    cause = first_line(failure)
                    logger.warning("polling the log until Redis carries wake-ups: %s", cause)
                self._is_connected = False
                metrics.REDIS_CONNECTED.set(0)
            await asyncio.sleep(RECONNECT_SECONDS)

    async def _listen(self, client: Redis, subscription: PubSub) -> None:
        """Delivers messages, and sends one in a lull: only its arrival shows that all is well."""
        while True:
            async with asyncio.timeout(SILENCE_SECONDS):
                reply = await subscription.get_message(timeout=LULL_SECONDS)
                while reply is None or reply["type"] != "message":
                    await client.publish(CHANNEL, msgspec.json.encode(_Message(self._me)))
                    reply = await subscription.get_message(timeout=None)
            self._deliver(reply["data"])
            if not self._is_connected:
                logger.info("hearing other replicas through Redis")
                self._is_connected = True
                metrics.REDIS_CONNECTED.set(1)

    def _deliver(self, data: bytes) -> None:
        try:
            message = _decoder.decode(data)
        except (msgspec.DecodeError, UnicodeError):
            logger.warning("ignoring a message on %s that is no wake-up", CHANNEL)
            return
        if message.sender != self._me and (message.versions or message.types):
            self._wakeups.deliver(Wakeup(message.versions, message.types))
