"""What is news to a player: a match that starts or ends, their turn, a removal, an invitation."""

from collections.abc import AsyncGenerator, Iterator
from contextlib import aclosing
from enum import Enum, auto
from typing import NamedTuple

from api.services import Services
from api.usecases.own_matches import follow_own_matches
from api.usecases.permissions import Caller, Role, requires
from domain.match.ids import PlayerId
from domain.match.state import Match, MatchStatus


class NewsKind(Enum):
    """What a piece of news is about."""

    MATCH_STARTED = auto()
    YOUR_TURN = auto()
    MATCH_ENDED = auto()
    REMOVED = auto()
    REMATCH_OFFERED = auto()
    INVITED = auto()


class News(NamedTuple):
    """One piece of news, with the match as it now stands and the player's seat there, if any."""

    kind: NewsKind
    match: Match
    seat: int | None


@requires(Role.READER)
async def follow_news(services: Services, caller: Caller) -> AsyncGenerator[News, None]:
    """Yields news of the caller's matches, beginning with how they stand now.

    The caller counts as connected to all of them meanwhile.
    """
    async with aclosing(follow_own_matches(services, caller)) as changes:
        async for before, match in changes:
            if before is None or _stage(before) != _stage(match):
                for kind in _news_for(caller.id, before, match):
                    yield News(kind, match, match.seat_of(caller.id))


def _stage(match: Match) -> object:
    return match.status, match.removed, match.position and match.position.turn


def _news_for(player: PlayerId, before: Match | None, match: Match) -> Iterator[NewsKind]:
    """What is new to the player in `match`, given the state that they were last told of."""
    if player in match.removed:
        if before is None or player not in before.removed:
            yield NewsKind.REMOVED
    elif player not in match.players:
        if match.status is not MatchStatus.OPEN:
            if (match.arrangement or match.rematch_of) and not match.started_at:
                yield NewsKind.MATCH_ENDED
        elif before is None and match.rematch_of:
            yield NewsKind.REMATCH_OFFERED
        elif before is None and player in match.invited:
            yield NewsKind.INVITED
    else:
        if match.started_at and not (before and before.started_at):
            yield NewsKind.MATCH_STARTED
        if match.on_turn and match.on_turn.player == player:
            yield NewsKind.YOUR_TURN
        if match.has_ended:
            yield NewsKind.MATCH_ENDED
