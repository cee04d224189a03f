"""Putting the relay together."""

import asyncio

from infra.cluster.publisher import Wakeups
from infra.cluster.redis_link import RedisLink, RedisUse
from infra.cluster.roster import Roster
from infra.cluster.subscriber import Listener
from infra.event_log.losses import Losses
from infra.matches.match_cache import MatchCache
from infra.relay.bulletins import CHANNEL, Bulletins
from infra.relay.followers import Followers
from infra.relay.parcels import Parcels, channel_of


async def relay(
    redis: RedisLink, roster: Roster, wakeups: Wakeups, matches: MatchCache, losses: Losses
) -> None:
    """Sends this process's news and delivers the others', for ever, if there is a Redis."""
    if redis.client is None:
        return
    use, followers, own_channel = RedisUse(redis, "wakeups"), Followers(), channel_of(roster.me)
    bulletins = Bulletins(use, roster, wakeups, matches, followers)
    parcels = Parcels(use, roster, wakeups, losses, followers)
    wakeups.relays |= {bulletins.note_commit, parcels.note_commit}
    matches.on_follow = bulletins.note_follow
    handlers = {CHANNEL: bulletins.receive, own_channel: parcels.receive}
    listener = Listener(redis.client, handlers, own_channel, on_connect=bulletins.greet)
    async with asyncio.TaskGroup() as tasks:
        for job in (listener.run(), bulletins.send(), bulletins.renew(), parcels.send()):
            tasks.create_task(job)
