"""Carrying the publisher's messages between processes, over Redis.

Each match has a channel, which carries its new events. One more has the keys of all other news.
Redis is not trusted, and any message may be lost: the log is the truth, and a poll reads it.
"""

import hashlib
import hmac
import logging
from collections.abc import Sequence
from functools import partial
from typing import Final, Self

import msgspec
from redis.asyncio import Redis

from domain.match.ids import MatchId
from infra.cluster.publisher import Growth, Publisher, Topic
from infra.cluster.redis_link import RedisLink, RedisUse
from infra.cluster.roster import Roster
from infra.cluster.subscriber import Subscriber
from infra.event_log import EventRow
from infra.event_log.losses import Losses
from infra.matches.match_cache import MatchCache
from infra.telemetry import metrics

SENDER_BYTES: Final = 36
MAC_BYTES: Final = 32
HAS_EVENTS: Final = object()  # the publisher's keys for "there is something to send"
HAS_NEWS: Final = object()

logger = logging.getLogger(__name__)


class MatchMessage(msgspec.Struct, array_like=True):
    """The version of a match that the sender knows, with the rows that it has just committed.

    `losses` is the sender's count, so that no message can bring back what the log has lost.
    """

    losses: int
    version: int
    rows: list[EventRow]

    def signed(self, sender: str, key: bytes) -> bytes:
        content = msgspec.msgpack.encode(self)
        return sender.encode() + _mac(content, key) + content

    @classmethod
    def read(cls, data: bytes, key: bytes | None) -> tuple[Self, bool]:
        """The message, and whether it was signed with this key."""
        mac, content = data[SENDER_BYTES:][:MAC_BYTES], data[SENDER_BYTES + MAC_BYTES :]
        is_genuine = key is not None and hmac.compare_digest(mac, _mac(content, key))
        return msgspec.msgpack.decode(content, type=cls), is_genuine


class Relay:
    """Subscribes to the channels of the matches that this process follows or changes.

    It announces its version on subscribing. After a message that nobody else received, it sends no
    more on that channel until another process announces itself.
    """

    def __init__(
        self,
        client: Redis,
        link: RedisLink,
        roster: Roster,
        publisher: Publisher,
        matches: MatchCache,
        losses: Losses,
    ) -> None:
        self._redis = RedisUse(link, "wakeups")
        self._roster = roster
        self._publisher = publisher
        self._matches = matches
        self._losses = losses
        self._me = roster.me.encode()
        self._news_channel = f"ciub:wakeups:{link.installation}".encode()
        self._own_channel = self._news_channel + b"/" + self._me
        self.subscriber = Subscriber(client, self._own_channel, self._receive, self._on_subscribed)
        self.subscriber.channels.add(self._news_channel)
        self._unsent_keys: set[str] = set()
        self._unsent_rows: dict[MatchId, list[EventRow]] = {}
        # Each since the last call of `unsubscribe_from_idle`.
        self._followed: set[MatchId] = set()
        self._shared: set[MatchId] = set()
        self._alone: set[MatchId] = set()
        publisher.subscribe(Topic.MATCH_FOLLOWED, self._follow)
        publisher.subscribe(Topic.COMMITTED_HERE, self._on_commit)
        publisher.subscribe(Topic.HINTED_HERE, lambda name: self._queue_news({name}))
        publisher.subscribe(Topic.COMMITS_LOST, lambda: self._unsent_rows.clear())

    async def send_events(self) -> None:
        """Sends what has been queued. What is committed meanwhile goes with the next call."""
        unsent, self._unsent_rows = self._unsent_rows, {}
        if unsent and not await self._redis.attempt(partial(self._send, unsent), patiently=True):
            self._unsent_rows = {match_id: [] for match_id in unsent} | self._unsent_rows

    async def send_news(self) -> None:
        keys, self._unsent_keys = self._unsent_keys, set()
        if keys:
            data = self._me + msgspec.msgpack.encode(keys)
            await self._redis.attempt(lambda r: r.publish(self._news_channel, data), patiently=True)

    async def unsubscribe_from_idle(self) -> None:
        """Keeps only the matches that were used since the last call, or that someone waits for."""
        kept = {*self._followed, *self._matches.awaited()}
        self._followed, self._shared, self._alone = set(), set(), set()
        self.subscriber.channels = {
            self._news_channel,
            self._own_channel,
            *map(self._channel, kept),
        }
        self.subscriber.update()

    def _channel(self, match_id: MatchId) -> bytes:
        return b"%b:%b" % (self._news_channel, match_id.encode())

    def _match_of(self, channel: bytes) -> MatchId | None:
        match_id = channel.removeprefix(self._news_channel + b":")
        return None if match_id == channel else MatchId(match_id.decode())

    def _follow(self, match_id: MatchId) -> None:
        if match_id not in self._followed:
            self._followed.add(match_id)
            if (channel := self._channel(match_id)) not in self.subscriber.channels:
                self.subscriber.channels.add(channel)
                self.subscriber.update()

    def _on_subscribed(self, channel: bytes) -> None:
        if match_id := self._match_of(channel):
            self._alone.discard(match_id)
            self._queue_events(match_id, ())

    def _on_commit(self, growth: Growth) -> None:
        self._queue_news(growth.types)
        for match_id, rows in growth.rows.items():
            if match_id not in self._alone:
                self._queue_events(match_id, rows)

    def _queue_news(self, keys: set[str]) -> None:
        self._unsent_keys |= keys
        self._publisher.publish(HAS_NEWS)

    def _queue_events(self, match_id: MatchId, rows: Sequence[EventRow]) -> None:
        self._unsent_rows.setdefault(match_id, []).extend(rows)
        self._publisher.publish(HAS_EVENTS)

    async def _send(self, unsent: dict[MatchId, list[EventRow]], client: Redis) -> bool:
        pipeline, subscribed = client.pipeline(transaction=False), []
        for match_id, rows in unsent.items():
            version = max(self._matches.known_version(match_id), rows[-1].version if rows else 0)
            message = MatchMessage(self._losses.count, version, rows)
            channel = self._channel(match_id)
            pipeline.publish(channel, message.signed(self._roster.me, self._roster.key))
            subscribed.append(channel in self.subscriber.confirmed)
        counts = await pipeline.execute()
        for match_id, is_subscribed, receivers in zip(unsent, subscribed, counts, strict=True):
            if is_subscribed and receivers == 1 and match_id not in self._shared:
                self._alone.add(match_id)
        return True

    def _receive(self, channel: bytes, data: bytes) -> None:
        if data.startswith(self._me):
            return
        try:
            if match_id := self._match_of(channel):
                self._receive_events(match_id, data)
            else:
                keys = msgspec.msgpack.decode(data[SENDER_BYTES:], type=set[str])
                for key in keys:
                    self._publisher.publish(key)
        except (msgspec.DecodeError, UnicodeError, RecursionError):
            logger.warning("ignoring a message on %s that cannot be read", channel.decode())

    def _receive_events(self, match_id: MatchId, data: bytes) -> None:
        """Rows that cannot be verified are a hint to read the log, and no more."""
        sender = self._roster.members.get(data[:SENDER_BYTES].decode())
        message, is_genuine = MatchMessage.read(data, sender.key if sender else None)
        self._shared.add(match_id)
        self._alone.discard(match_id)
        rows = {match_id: message.rows}
        if not (is_genuine and message.losses == self._losses.count):
            metrics.RELAYED_EVENTS.labels("unverified").inc(len(rows.pop(match_id)))
        self._publisher.publish(Topic.LOG_GREW, Growth({match_id: message.version}, set(), rows))
        if not message.rows and self._matches.known_version(match_id) > message.version:
            self._queue_events(match_id, ())  # it has missed what came before it subscribed


def _mac(content: bytes, key: bytes) -> bytes:
    return hashlib.blake2b(content, key=key, digest_size=MAC_BYTES).digest()
