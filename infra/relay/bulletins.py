"""What a process tells all the others: which types of events are new, and what it follows.

Bulletins are hints, which nobody has to trust. Release 1.0 reads their `versions` and `types`.
"""

import asyncio
from typing import Final

import msgspec
from redis.asyncio import Redis

from domain.match.ids import MatchId
from infra.cluster.publisher import Wakeup, Wakeups
from infra.cluster.redis_link import RedisUse
from infra.cluster.roster import Roster
from infra.concurrency.loops import wait_for_flag
from infra.matches.match_cache import MatchCache
from infra.matches.match_stream import MatchStream
from infra.relay.followers import Followers

CHANNEL: Final = "ciub:wakeups"
DEBOUNCE_SECONDS: Final = 0.002  # after any bulletin
GATHER_SECONDS: Final = 0.1  # after any, for the next that has only events' types
RENEW_SECONDS: Final = 15


class _Bulletin(msgspec.Struct, omit_defaults=True):
    """`follows` has the version that the sender knows. A greeting asks all what they follow."""

    sender: str
    versions: dict[MatchId, int] = {}
    types: set[str] = set()
    follows: dict[MatchId, int] = {}
    is_greeting: bool = False


_decode: Final = msgspec.json.Decoder(_Bulletin).decode


class Bulletins:
    """Sends this process's bulletins, and acts on the others'."""

    def __init__(
        self,
        redis: RedisUse,
        roster: Roster,
        wakeups: Wakeups,
        matches: MatchCache,
        followers: Followers,
    ) -> None:
        self._redis = redis
        self._roster = roster
        self._wakeups = wakeups
        self._matches = matches
        self._followers = followers
        self._next = _Bulletin(roster.me)
        self._committed: dict[MatchId, int] = {}
        self._claimed: set[MatchId] = set()
        # Listeners that are not on the roster, as release 1.0 is not, need every match's version.
        self._has_strangers = True
        self._news, self._urgent = asyncio.Event(), asyncio.Event()

    def note_commit(self, wakeup: Wakeup) -> None:
        self._committed |= wakeup.versions
        self._next.types |= wakeup.types
        self._send_soon(is_urgent=self._has_strangers or not wakeup.versions)

    def note_follow(self, stream: MatchStream) -> None:
        if stream.id not in self._claimed:
            self._claimed.add(stream.id)
            self._next.follows[stream.id] = stream.version
            self._send_soon()

    def greet(self) -> None:
        """Begins anew, after any time in which bulletins may have been lost."""
        self._next.is_greeting = True
        self._claim_again()
        self._send_soon()

    def receive(self, data: bytes) -> None:
        bulletin = _decode(data)
        if bulletin.sender == self._roster.me:
            return
        if bulletin.is_greeting:
            self._claim_again()
        self._followers.note(bulletin.sender, bulletin.follows)
        for match_id, version in bulletin.follows.items():
            # What was committed while the claim was on its way went into no parcel.
            if (known := self._matches.known_version(match_id)) > version:
                self._next.versions[match_id] = known
                self._send_soon()
        if bulletin.versions or bulletin.types:
            self._wakeups.deliver(Wakeup(bulletin.versions, bulletin.types))

    async def send(self) -> None:
        """Sends bulletins for ever."""
        while await self._news.wait():
            self._news.clear()
            self._urgent.clear()
            bulletin, self._next = self._next, _Bulletin(self._roster.me)
            committed, self._committed = self._committed, {}
            if self._has_strangers:
                bulletin.versions |= committed
                committed = {}
            await self._publish(bulletin)
            if self._has_strangers and committed:
                await self._publish(_Bulletin(self._roster.me, committed))
            await asyncio.sleep(DEBOUNCE_SECONDS)
            await wait_for_flag(self._urgent, within=GATHER_SECONDS)

    async def renew(self) -> None:
        """Keeps up this process's claims, and lets the others' run out, for ever."""
        while True:
            await asyncio.sleep(RENEW_SECONDS)
            self._claim_again()
            await asyncio.sleep(RENEW_SECONDS)
            self._claim_again()
            self._followers.begin_period()

    async def _publish(self, bulletin: _Bulletin) -> None:
        async def publish(client: Redis) -> int:
            return int(await client.publish(CHANNEL, msgspec.json.encode(bulletin)))

        listeners = await self._redis.attempt(publish, patiently=True)
        if listeners is None:
            self._next.follows = bulletin.follows | self._next.follows
            self._next.is_greeting |= bulletin.is_greeting
            self._send_soon(is_urgent=False)
        else:
            self._has_strangers = listeners > len(self._roster.members)

    def _claim_again(self) -> None:
        self._claimed.clear()
        self._next.follows.clear()
        for stream in self._matches.awaited():
            self.note_follow(stream)

    def _send_soon(self, *, is_urgent: bool = True) -> None:
        self._news.set()
        if is_urgent:
            self._urgent.set()
