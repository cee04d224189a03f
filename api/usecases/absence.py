"""Keeping a fast match from starting against someone who has gone."""

from collections.abc import Collection
from typing import Final

from api.services import Services
from domain.match import commands
from domain.match.bot_players import ALL_BOTS
from domain.match.ids import MatchId, PlayerId
from domain.match.state import Match, MatchStatus
from domain.reasons import Reason
from domain.refusals import Refused
from infra.cluster.presence import PlayerAtMatch
from infra.webhooks.webhooks import Topic

SLOW_TURN_SECONDS: Final = 3600  # from here on, nobody needs to be around for the start

_WAKING: Final = {Topic.MATCH_STARTED, Topic.YOUR_TURN}


async def require_company(services: Services, table: Match) -> None:
    """Refuses the last seat of an invitation or a quick match while a player there is away."""
    if table.status is not MatchStatus.OPEN or len(table.players) + 1 != table.options.max_players:
        return
    is_invitation = table.arrangement or table.rematch_of
    waiting = table.players if is_invitation else await _searchers_at(services, table)
    if await _away_among(services, table, waiting):
        raise Refused(Reason.PLAYER_IS_AWAY)


async def end_abandoned_searches(services: Services, match_ids: Collection[MatchId]) -> None:
    """Takes the players who asked for a quick match, and have gone, away from these tables."""
    for table in await services.play.matches.readable(list(match_ids)):
        for player in await _away_among(services, table, await _searchers_at(services, table)):
            await services.play.commands.execute(
                table.id, commands.Leave(), player, expected_version=table.version
            )


async def _searchers_at(services: Services, table: Match) -> list[PlayerId]:
    if not table.options.auto_start or table.options.turn_seconds >= SLOW_TURN_SECONDS:
        return []
    wishes = await services.play.wanted_opponents.at([table.id])
    return [player for player in table.players if (table.id, player) in wishes]


async def _away_among(
    services: Services, table: Match, players: Collection[PlayerId]
) -> set[PlayerId]:
    """Those who would miss their first turn. A webhook wakes a program in time."""
    if table.options.turn_seconds >= SLOW_TURN_SECONDS:
        return set()
    seated = [PlayerAtMatch(each, table.id) for each in players if each not in ALL_BOTS]
    if not (absent := await services.cluster.presence.absent(seated)):
        return absent
    hooks = await services.webhooks.listening(absent, for_results=False)
    return absent - {
        each.account_id for each in hooks if _WAKING & {*each.topics} and not each.push_key
    }
