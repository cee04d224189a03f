"""Making the moves of the server's own bots.

Each match falls to one worker. Should two play it, each move names its version, so one wins.
"""

import asyncio
import logging
import random
from collections.abc import Callable
from contextlib import aclosing
from functools import partial
from typing import Final

from api.services import Services
from api.usecases.permissions import Caller
from api.usecases.playing import play_moves
from domain.bots.choose import choose_moves
from domain.game.moves import TurnMove
from domain.match.bot_players import ALL_BOTS
from domain.match.ids import MatchId, PlayerId
from domain.match.state import Match
from domain.match.versions import rulebook_of
from domain.reasons import RefusalCode
from infra.concurrency.clients import CLIENT, keep_to_the_rate
from infra.concurrency.heavy_lane import HeavyLane
from infra.concurrency.loops import PAUSE_AFTER_FAILURE, repeat
from infra.errors import DamagedMatch, LogRewound, StorageUnavailable

BACKLOG: Final = 8  # bots of one client that wait to think

logger = logging.getLogger(__name__)


class BotRunner:
    """Plays the server's bots, with one task for each of this worker's matches that seats one."""

    def __init__(self, services: Services, lane: HeavyLane) -> None:
        self._services = services
        self._lane = lane
        self._attended: set[MatchId] = set()

    async def play(self) -> None:
        """Attends each match that has a bot, until it is cancelled."""
        self._attended.clear()
        async with asyncio.TaskGroup() as tasks:
            await repeat("finding the bots' matches", partial(self._follow_matches, tasks), every=0)

    async def _follow_matches(self, tasks: asyncio.TaskGroup) -> None:
        async with aclosing(self._services.views.player_matches.follow(ALL_BOTS)) as match_ids:
            async for match_id in match_ids:
                if match_id not in self._attended and self._services.cluster.roster.is_mine(
                    match_id
                ):
                    self._attended.add(match_id)
                    tasks.create_task(self._attend(match_id))

    async def _attend(self, match_id: MatchId) -> None:
        """Plays a match's bots until it ends, and tries again after any error."""
        while match_id in self._attended:
            try:
                await self._play_to_the_end(match_id)
                self._attended.remove(match_id)
            except (DamagedMatch, LogRewound):  # after a loss, a new runner takes over
                self._attended.remove(match_id)
            except StorageUnavailable as error:
                logger.warning("a bot in match %s has to wait: %s", match_id, error)
                await asyncio.sleep(PAUSE_AFTER_FAILURE)
            except Exception:
                logger.exception("a bot in match %s failed, and will try again", match_id)
                await asyncio.sleep(PAUSE_AFTER_FAILURE)

    async def _play_to_the_end(self, match_id: MatchId) -> None:
        stream = await self._services.play.matches.open(match_id)
        client = None
        async for match in stream.watch():
            if match.on_turn and match.on_turn.bot:
                client = client or await self._work_for(match.host)
                await keep_to_the_rate()
                await self._move(match, client)

    async def _work_for(self, host: PlayerId) -> str:
        """Charges this task's work to the host's origin, and returns the name to queue under."""
        name = await self._services.accounts.origins.client_of(host)
        if self._services.limits.rate_limit:
            CLIENT.set(self._services.rates.client(name))
        return name

    async def _move(self, match: Match, client: str) -> None:
        """Plays the bot's moves up to its next throw, unless the match moves on while it thinks."""
        bot = match.on_turn
        assert bot and bot.bot and match.position
        choose = partial(choose_moves, match.position, bot.bot, random.Random(), rulebook_of(match))
        result = await play_moves(
            self._services,
            Caller.acting_for(bot.player),
            match.id,
            await self._think(match, client, choose),
            expected_version=match.version,
        )
        if result.refusal and result.refusal.code is not RefusalCode.STALE_VERSION:
            raise result.refusal

    async def _think(
        self, match: Match, client: str, choose: Callable[[], list[TurnMove]]
    ) -> list[TurnMove]:
        """Chooses moves in a worker process.

        It takes one that gives way to the server if no person waits, or the client has a backlog.
        """
        departed = match.position.departed if match.position else ()
        seats = enumerate(match.participants)
        is_awaited = any(not each.bot and seat not in departed for seat, each in seats)
        low = self._services.load.heavy_lane
        has_backlog = self._lane.waiting(client) + low.waiting(client) >= BACKLOG
        lane = self._lane if is_awaited and not has_backlog else low
        return await lane.run_for(client, partial(lane.in_worker, choose))
