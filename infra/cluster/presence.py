"""Who is connected to which match. This is not in the log, and is safe to lose.

Each process knows its own connections, and tells the others through Redis when that is there.
"""

import math
import time
from collections import Counter, OrderedDict
from collections.abc import Collection, Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import partial
from typing import Final, NamedTuple

from redis.asyncio import Redis

from domain.match.ids import MatchId, PlayerId
from infra.cluster.publisher import Publisher
from infra.cluster.redis_link import RedisLink, RedisUse
from infra.cluster.roster import Roster
from infra.database.clock import ServiceClock
from infra.ids import new_id

ANY_MATCH: Final = MatchId("*")
_SUBSCRIBED: Final = MatchId("subscribed")  # to anything at all
_HEARD: Final = MatchId("heard")
HEARD_SECONDS: Final = 30  # for how long after a request a player counts as being around
RENEW_SECONDS: Final = 5.0
LEASE_SECONDS: Final = 15  # how long the players of a killed process still look connected
BATCH: Final = 100


class PlayerAtMatch(NamedTuple):
    """A player, and the match that they are connected to."""

    player: PlayerId
    match_id: MatchId  # or ANY_MATCH, or another of the stand-ins above

    @property
    def everywhere(self) -> "PlayerAtMatch":
        return PlayerAtMatch(self.player, ANY_MATCH)


class Presence:
    """Counts this process's connections, and shares them with the others through Redis."""

    def __init__(
        self, redis: RedisLink, publisher: Publisher, clock: ServiceClock, roster: Roster
    ) -> None:
        self._redis = RedisUse(redis, "presence")
        self._has_redis = redis.client is not None
        self._clock = clock
        self._process = new_id()
        self._connections: Counter[PlayerAtMatch] = Counter()
        self._unshared: set[PlayerAtMatch] = set()
        self._heard_at: OrderedDict[PlayerId, float] = OrderedDict()  # the longest ago first
        self._publisher = publisher
        self._prefix = f"ciub:presence:{redis.installation}"
        self._renewed_at = 0.0
        self._roster = roster
        self._began = time.monotonic()

    @contextmanager
    def connection(self, who: PlayerAtMatch) -> Iterator[None]:
        """Counts the player as connected for the length of the block."""
        self._count(who, 1)
        try:
            yield
        finally:
            self._count(who, -1)

    async def connected(self, asked: Collection[PlayerAtMatch]) -> set[PlayerAtMatch]:
        """Those of `asked` that are connected, to this process or to another."""
        candidates = {*asked, *(each.everywhere for each in asked)}
        found = {each for each in candidates if each in self._connections}
        if unknown := list(candidates - found):
            found |= await self._redis.attempt(partial(self._read, unknown)) or set()
        return {each for each in asked if each in found or each.everywhere in found}

    def subscription(self, player: PlayerId) -> AbstractContextManager[None]:
        """Counts the player as present during the block."""
        return self.connection(PlayerAtMatch(player, _SUBSCRIBED))

    def players_here(self) -> int:
        """How many players hold a subscription at this process."""
        return sum(each.match_id == _SUBSCRIBED for each in self._connections)

    def note_request(self, player: PlayerId) -> None:
        """Counts the player as present for the next `HEARD_SECONDS`."""
        now, heard_at = time.monotonic(), self._heard_at
        heard_at[player] = now
        heard_at.move_to_end(player)
        while next(iter(heard_at.values())) < now - HEARD_SECONDS:
            heard_at.popitem(last=False)
        if self._has_redis:
            self._unshared.add(PlayerAtMatch(player, _HEARD))  # goes with the next renewal

    async def around(self, seated: Collection[PlayerAtMatch]) -> set[PlayerId]:
        """Those of these players who hold a subscription, or have just made a request."""
        found = {player for player, _ in seated if self._still_heard(player)}
        others = [each for each in seated if each.player not in found]
        signs = [each._replace(match_id=sign) for each in others for sign in (_SUBSCRIBED, _HEARD)]
        return found | {each.player for each in await self.connected([*others, *signs])}

    async def absent(self, seated: Collection[PlayerAtMatch]) -> set[PlayerId]:
        """Those who are surely not around. Without Redis, only a process that is alone can tell."""
        missing = {each.player for each in seated} - await self.around(seated)
        knows_all = self._redis.is_usable or self._roster.members.keys() == {self._roster.me}
        have_come_back = time.monotonic() > self._began + HEARD_SECONDS  # since a restart
        return missing if knows_all and have_come_back else set()

    async def is_following(self, who: PlayerAtMatch) -> bool:
        """Whether the player holds a subscription to this very match."""
        return who in self._connections or bool(
            await self._redis.attempt(partial(self._read, [who]))
        )

    def _still_heard(self, player: PlayerId) -> float:
        """The seconds for which the player's last request to this process still counts."""
        return max(self._heard_at.get(player, -math.inf) + HEARD_SECONDS - time.monotonic(), 0)

    def _count(self, who: PlayerAtMatch, step: int) -> None:
        self._connections[who] += step
        if not self._connections[who]:
            del self._connections[who]
        if self._has_redis:
            self._unshared.add(who)
            self._publisher.publish(Presence)

    async def share(self) -> None:
        """Writes the changes to Redis. Its class is published as a key when there are any."""
        # What fails to get through is mended by the next renewal, or by the lease's end.
        if time.monotonic() >= self._renewed_at + RENEW_SECONDS:
            self._renewed_at = time.monotonic()
            self._unshared.update(self._connections)
        while self._unshared:
            batch = [self._unshared.pop() for _ in range(min(BATCH, len(self._unshared)))]
            await self._redis.attempt(partial(self._write, batch), patiently=True)

    async def _write(self, batch: list[PlayerAtMatch], redis: Redis) -> None:
        now = self._clock.now().timestamp()
        async with redis.pipeline(transaction=False) as pipeline:
            for each in batch:
                if lease := self._lease(each):
                    pipeline.zadd(self._key(each), {self._process: now + lease})
                    pipeline.expire(self._key(each), max(LEASE_SECONDS, HEARD_SECONDS))
                else:
                    pipeline.zrem(self._key(each), self._process)
            await pipeline.execute()

    def _key(self, who: PlayerAtMatch) -> str:
        """The Redis key of the processes that hold such a connection, sorted by lease's end."""
        return f"{self._prefix}:{who.player}:{who.match_id}"

    def _lease(self, who: PlayerAtMatch) -> float:
        if who.match_id == _HEARD:
            return self._still_heard(who.player)
        return LEASE_SECONDS if who in self._connections else 0

    async def _read(self, asked: list[PlayerAtMatch], redis: Redis) -> set[PlayerAtMatch]:
        now = self._clock.now().timestamp()
        async with redis.pipeline(transaction=False) as pipeline:
            for each in asked:
                pipeline.zcount(self._key(each), now, "+inf")
            counts = await pipeline.execute()
        return {each for each, count in zip(asked, counts, strict=True) if count}
