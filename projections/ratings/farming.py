"""Patterns of results that no rule of rating can refuse, and that moderators should look at."""

from collections.abc import Sequence
from datetime import datetime
from itertools import pairwise, takewhile
from typing import Final, NamedTuple

from domain.match.ids import MatchId, PlayerId
from projections.ratings.rated_result import rated_seats
from projections.results.result import Result
from projections.results.results import Results

RECENT: Final = 30  # of the player's rated results
OPPONENTS_RECENT: Final = 5
WALKOVERS: Final = 8
WALKOVER_TURNS: Final = 2  # a seat, at most
ALTERNATIONS: Final = 16
CIRCLE_WINS: Final = 15


class Suspicion(NamedTuple):
    """What stands out, in words that name nobody, and the matches that show it."""

    reason: str
    match_ids: list[MatchId]


async def suspicion_of(
    results: Results, player: PlayerId, since: datetime | None
) -> Suspicion | None:
    """What stands out in the player's recent results after a time, if anything does."""
    recent = [
        each
        for each in await results.recent([player], RECENT)
        if (since is None or each.at > since) and player in (s.player for s in rated_seats(each))
    ]
    if found := walkovers(player, recent) or traded_wins(player, recent):
        return found
    if sum(each.rank_of(player) == 1 for each in recent) < CIRCLE_WINS:
        return None
    opponents = {other for each in recent for other in each.players} - {player}
    return closed_circle(player, recent, await results.recent(opponents, OPPONENTS_RECENT))


def walkovers(player: PlayerId, recent: Sequence[Result]) -> Suspicion | None:
    """Many wins in which all the others left almost at once."""
    wins = [
        each.match_id
        for each in recent
        if each.rank_of(player) == 1 and each.turns <= WALKOVER_TURNS * len(each.seats)
    ]
    reason = (
        f"Won {len(wins)} of their last {len(recent)} rated matches because all the others left "
        f"within {WALKOVER_TURNS} rounds."
    )
    return Suspicion(reason, wins) if len(wins) >= WALKOVERS else None


def traded_wins(player: PlayerId, recent: Sequence[Result]) -> Suspicion | None:
    """Taking strict turns with an opponent of the last match at finishing ahead."""
    for opponent in recent[0].players if recent else ():
        shared = [each for each in recent if opponent in each.players]
        is_ahead = [each.rank_of(player) < each.rank_of(opponent) for each in shared]
        run = 1 + len(list(takewhile(lambda pair: pair[0] != pair[1], pairwise(is_ahead))))
        if run >= ALTERNATIONS:
            reason = f"Took turns at winning with one opponent, in {run} rated matches in a row."
            return Suspicion(reason, [each.match_id for each in shared[:run]])
    return None


def closed_circle(
    player: PlayerId, recent: Sequence[Result], of_opponents: Sequence[Result]
) -> Suspicion | None:
    """Winning nearly all matches against accounts that meet no outsider who ever wins."""
    circle = {other for each in recent for other in each.players}
    winners = {seat.player for each in of_opponents for seat in each.seats if seat.rank == 1}
    outsiders = winners - circle
    connected = {p for each in of_opponents if outsiders & {*each.players} for p in each.players}
    inside = [each for each in recent if not connected & ({*each.players} - {player})]
    wins = [each.match_id for each in inside if each.rank_of(player) == 1]
    reason = (
        f"Won {len(wins)} of {len(inside)} recent rated matches against accounts that play only "
        "among themselves, or against nobody else."
    )
    return Suspicion(reason, wins) if len(wins) >= max(CIRCLE_WINS, len(inside) - 1) else None
