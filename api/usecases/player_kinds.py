"""Keeping people and bots apart in quick matches, unless both sides ask otherwise."""

from collections.abc import Collection, Sequence

from api.services import Services
from domain.match.ids import PlayerId
from domain.match.player_kind import PlayerKind
from domain.match.state import Match
from domain.reasons import Reason
from domain.refusals import Refused


async def kinds_of(services: Services, players: Collection[PlayerId]) -> dict[PlayerId, PlayerKind]:
    """Each player's kind. Someone without an account counts as a person."""
    profiles = await services.accounts.profiles(players)
    return {id: PlayerKind.of(is_bot=id in profiles and profiles[id].is_bot) for id in players}


async def agreeable(
    services: Services, tables: Sequence[Match], player: PlayerId, wanted: PlayerKind
) -> list[Match]:
    """The tables where the player and all others want each other. Like wants like by default."""
    kinds = await kinds_of(services, {player, *(each for t in tables for each in t.players)})
    wishes = await services.play.wanted_opponents.at([table.id for table in tables])

    def agrees(table: Match, other: PlayerId) -> bool:
        theirs = wishes.get((table.id, other), kinds[other])
        return other == player or (wanted.includes(kinds[other]) and theirs.includes(kinds[player]))

    return [table for table in tables if all(agrees(table, other) for other in table.players)]


async def require_wanted(services: Services, table: Match, player: PlayerId) -> None:
    """Refuses a newcomer whose kind someone at the table has ruled out with a quick match."""
    if table.options.private or not table.options.auto_start:
        return
    wishes = await services.play.wanted_opponents.at([table.id])
    if theirs := [kind for (_, other), kind in wishes.items() if other in table.players]:
        kind = (await kinds_of(services, [player]))[player]
        if not all(each.includes(kind) for each in theirs):
            is_bot = kind is PlayerKind.BOTS
            raise Refused(Reason.TABLE_WANTS_PEOPLE if is_bot else Reason.TABLE_WANTS_BOTS)
