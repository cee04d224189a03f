"""Whom a rematch is for. A cancelled one can have a rematch too, for the same players."""

from typing import Final

from domain.match.state import Match, MatchStatus
from infra.matches.match_cache import MatchCache

MAX_OFFERS: Final = 10  # after one finished match


def is_lapsed_offer(match: Match) -> bool:
    """Whether this is a rematch that was cancelled before its start."""
    return bool(match.rematch_of and match.status is MatchStatus.CANCELLED and not match.started_at)


async def original_of(matches: MatchCache, rematch: Match, most: int = MAX_OFFERS) -> Match | None:
    """The played match that a rematch goes back to, through at `most` so many offers."""
    match = rematch
    for _ in range(most):
        if not (found := await matches.readable([match.rematch_of] if match.rematch_of else [])):
            break
        if not is_lapsed_offer(match := found[0]):
            return match
    return None
