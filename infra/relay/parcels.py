"""Committed events, on their way to a process that follows their match.

Redis is not trusted, so the sender seals each parcel with its key from the roster.
"""

import asyncio
import hashlib
import hmac
from collections.abc import Mapping
from functools import partial
from typing import Annotated, Final, TypeAlias

import msgspec
from redis.asyncio import Redis

from domain.match.ids import MatchId
from infra.cluster.publisher import Wakeup, Wakeups
from infra.cluster.redis_link import RedisUse
from infra.cluster.roster import Roster
from infra.event_log import EventRow
from infra.event_log.losses import Losses
from infra.relay.followers import Followers
from infra.telemetry import metrics

SEAL_BYTES: Final = 32

_Rows: TypeAlias = dict[MatchId, Annotated[list[EventRow], msgspec.Meta(min_length=1)]]


class Parcel(msgspec.Struct):
    """`losses` is the sender's count, so that no parcel can bring back what the log has lost."""

    sender: str
    losses: int
    rows: _Rows

    def sealed(self, key: bytes) -> bytes:
        content = msgspec.msgpack.encode(self)
        return _seal(content, key) + content


_decode: Final = msgspec.msgpack.Decoder(Parcel).decode


def channel_of(process: str) -> str:
    return f"ciub:wakeups:{process}"


class Parcels:
    """Sends this process's commits to their followers, and delivers the others'."""

    def __init__(
        self,
        redis: RedisUse,
        roster: Roster,
        wakeups: Wakeups,
        losses: Losses,
        followers: Followers,
    ) -> None:
        self._redis = redis
        self._roster = roster
        self._wakeups = wakeups
        self._losses = losses
        self._followers = followers
        self._waiting: dict[str, Parcel] = {}  # by addressee
        self._news = asyncio.Event()

    def note_commit(self, wakeup: Wakeup) -> None:
        for process, match_ids in self._followers.among(wakeup.rows.keys()):
            if process not in self._waiting:
                self._waiting[process] = Parcel(self._roster.me, self._losses.count, {})
            rows = self._waiting[process].rows
            for match_id in match_ids:
                rows.setdefault(match_id, []).extend(wakeup.rows[match_id])
            self._news.set()

    def receive(self, data: bytes) -> None:
        """Delivers a parcel. One that cannot be verified is a hint to read the log, and no more."""
        seal, content = data[:SEAL_BYTES], data[SEAL_BYTES:]
        parcel = _decode(content)
        sender, wakeup = self._roster.members.get(parcel.sender), Wakeup.of(parcel.rows)
        is_genuine = sender and hmac.compare_digest(seal, _seal(content, sender.key))
        if not (is_genuine and parcel.losses == self._losses.count):
            metrics.RELAYED_EVENTS.labels("unverified").inc(sum(map(len, parcel.rows.values())))
            wakeup = Wakeup(wakeup.versions, wakeup.types)
        self._wakeups.deliver(wakeup)

    async def send(self) -> None:
        """Sends parcels for ever. What is committed while some are under way goes in the next."""
        while await self._news.wait():
            self._news.clear()
            parcels, self._waiting = self._waiting, {}
            await self._redis.attempt(partial(self._publish, parcels), patiently=True)

    async def _publish(self, parcels: Mapping[str, Parcel], client: Redis) -> None:
        pipeline = client.pipeline(transaction=False)
        for process, parcel in parcels.items():
            pipeline.publish(channel_of(process), parcel.sealed(self._roster.key))
        await pipeline.execute()


def _seal(content: bytes, key: bytes) -> bytes:
    return hashlib.blake2b(content, key=key, digest_size=SEAL_BYTES).digest()
