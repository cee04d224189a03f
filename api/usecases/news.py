"""What is news to a player: a match that starts or ends, their turn, an invitation, and so on."""

import asyncio
from collections.abc import AsyncGenerator, Iterator
from contextlib import aclosing
from enum import Enum, auto
from typing import Final, NamedTuple

from api.services import Services
from api.usecases.directing import no_shows_in
from api.usecases.own_matches import follow_own_matches
from api.usecases.permissions import Caller, Role, requires
from domain.match.departures import Departure
from domain.match.ids import PlayerId
from domain.match.state import Match, MatchStatus

_WAITS_FOR_WITHDRAWAL: Final = 0.1, 0.2, 0.4, 0.8, 1.5  # in seconds


class NewsKind(Enum):
    """What a piece of news is about."""

    MATCH_STARTED = auto()
    YOUR_TURN = auto()
    MATCH_ENDED = auto()
    REMOVED = auto()
    REMATCH_OFFERED = auto()
    INVITED = auto()
    WITHDRAWN = auto()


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
    missed = set(await services.views.tournaments.missed_by(caller.id))
    for match in await services.play.matches.readable(list(missed)):
        yield News(NewsKind.WITHDRAWN, match, match.seat_of(caller.id))
    async with aclosing(follow_own_matches(services, caller)) as changes:
        async for before, match in changes:
            seat = match.seat_of(caller.id)
            if before is None or _stage(before) != _stage(match):
                for kind in _news_for(caller.id, before, match):
                    yield News(kind, match, seat)
            is_new = _has_timed_out(match, seat) and not (before and _has_timed_out(before, seat))
            may_have_missed = is_new and match.tournament and match.id not in missed
            if may_have_missed and await _gets_withdrawn(services, caller.id, match):
                yield News(NewsKind.WITHDRAWN, match, seat)


def _stage(match: Match) -> object:
    return match.status, match.removed, match.position and match.position.turn


def _has_timed_out(match: Match, seat: int | None) -> bool:
    return seat is not None and match.departure_of(seat) is Departure.TIMED_OUT


async def _gets_withdrawn(services: Services, player: PlayerId, match: Match) -> bool:
    """Waits for the tournament to withdraw a no-show, since only then can they come back."""
    if player in await no_shows_in(services, match.id):
        for pause in _WAITS_FOR_WITHDRAWAL:
            await asyncio.sleep(pause)
            if match.id in await services.views.tournaments.missed_by(player):
                return True
    return False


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
