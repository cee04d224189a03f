"""From a request to the events that it causes, or a refusal."""

from datetime import datetime, timedelta
from typing import Final

from msgspec.structs import replace

from domain.game.events import MatchFinished, PlayerExpelled, PlayerTimedOut, TurnStarted
from domain.game.notation import parse_move
from domain.game.position import Position
from domain.match import arranging, commands, lobby
from domain.match.events import (
    CancelReason,
    ClockRestarted,
    Event,
    MatchCancelled,
    PlayerLeft,
    TimeGiven,
)
from domain.match.ids import PlayerId
from domain.match.options import Options
from domain.match.request import Request
from domain.match.state import Match, MatchStatus
from domain.match.versions import chance_of, require_known_versions, rulebook_of
from domain.reasons import Reason
from domain.refusals import Refused

MAX_TIMES_GIVEN: Final = 5  # in one turn. Stored matches are verified by it, so it can only rise


def decide(match: Match | None, request: Request, seed: bytes) -> list[Event]:
    """The events that a request causes. Raises `Refused` if it is not allowed.

    `match` is None if it does not exist yet.
    """
    if match is None:
        return _create(request, seed)
    require_known_versions(match)
    if isinstance(request.command, commands.Creation):
        raise Refused(Reason.MATCH_EXISTS)
    if request.actor is None:
        events = _for_the_server(match, request, seed)
    else:
        events = _for_a_player(match, request.command, request.actor, seed)
    return [_completed(event, match.options, request.at, seed) for event in events]


def _create(request: Request, seed: bytes) -> list[Event]:
    match request.command:
        case commands.Create() as create if request.actor:
            return lobby.create(request, create, request.actor, seed)
        case commands.Arrange() as arrange if request.actor:
            return arranging.arrange(request, arrange, request.actor, seed)
        case commands.Pair(options) as pair if request.actor is None:
            events = arranging.pair(request, pair, seed)
            return [_completed(event, options, request.at, seed) for event in events]
        case _:
            raise Refused(Reason.NO_SUCH_MATCH)


def _for_a_player(
    match: Match, command: commands.Command, actor: PlayerId, seed: bytes
) -> list[Event]:
    match command:
        case commands.Play(move):
            return _play(match, actor, move, seed)
        case commands.GiveTime():
            return _give_time(match, actor)
        case commands.Join(entropy):
            return lobby.join(match, actor, entropy, seed)
        case commands.AddBot(level):
            return lobby.add_bot(match, actor, level, seed)
        case commands.Leave() | commands.Decline() if match.arrangement:
            return arranging.decline(match, match.arrangement, actor, seed)
        case commands.Cancel() if match.arrangement:
            return arranging.cancel(match, match.arrangement, actor, seed)
        case commands.Leave():
            return lobby.leave(match, actor, seed)
        case commands.RemovePlayer(player):
            return lobby.remove_player(match, actor, player)
        case commands.Start(entropy):
            return lobby.start(match, actor, entropy, seed)
        case commands.Cancel():
            return lobby.cancel(match, actor, seed)
        case commands.Decline():
            return lobby.decline(match, actor, seed)
        case _:
            raise Refused(Reason.SERVER_ONLY)


def _for_the_server(match: Match, request: Request, seed: bytes) -> list[Event]:
    match request.command:
        case commands.TimeOut():
            position = _running_game(match)
            if match.deadline is None or request.at < match.deadline:
                raise Refused(Reason.CLOCK_STILL_RUNS)
            return [*rulebook_of(match).depart(position, position.mover, PlayerTimedOut)]
        case commands.RestartClock():
            return [
                ClockRestarted(_running_game(match).mover, _deadline(match.options, request.at))
            ]
        case commands.Expire():
            match.require(MatchStatus.OPEN)
            return [MatchCancelled(CancelReason.EXPIRED, seed.hex())]
        case commands.Cancel():
            if match.has_ended:
                raise Refused(Reason.MATCH_ALREADY_ENDED, status=match.status)
            return [MatchCancelled(CancelReason.OPERATOR, seed.hex())]
        case commands.Expel(player):
            return _expel(match, player)
        case _:
            raise Refused(Reason.PLAYERS_ONLY)


def _expel(match: Match, player: PlayerId) -> list[Event]:
    seat = match.seat_of(player)
    if seat is None:
        raise Refused(Reason.PLAYER_NOT_AT_TABLE)
    if match.status is MatchStatus.OPEN:
        if player == match.host or match.arrangement:
            raise Refused(Reason.LOBBY_NEEDS_HOST)
        return [PlayerLeft(seat, player, removed=False)]
    position = _running_game(match)
    if seat in position.departed:
        raise Refused(Reason.SEAT_ALREADY_GONE, seat=seat)
    return [*rulebook_of(match).depart(position, seat, PlayerExpelled)]


def _play(match: Match, actor: PlayerId, move: str, seed: bytes) -> list[Event]:
    seat = match.seat_of(actor)
    if seat is None:
        raise Refused(Reason.NOT_AT_TABLE)
    position = _running_game(match)
    return [*rulebook_of(match).decide(position, seat, parse_move(move), chance_of(match, seed))]


def _give_time(match: Match, actor: PlayerId) -> list[Event]:
    giver = match.seat_of(actor)
    if giver is None:
        raise Refused(Reason.NOT_AT_TABLE)
    position = _running_game(match)
    if match.tournament:
        raise Refused(Reason.TIME_IN_TOURNAMENT)
    if giver in position.departed:
        raise Refused(Reason.SEAT_HAS_LEFT, seat=giver)
    if giver == position.mover:
        raise Refused(Reason.TIME_FOR_ONESELF)
    if match.times_given >= MAX_TIMES_GIVEN:
        raise Refused(Reason.ENOUGH_TIME_GIVEN, most=MAX_TIMES_GIVEN)
    assert match.deadline is not None
    return [TimeGiven(position.mover, giver, _deadline(match.options, match.deadline))]


def _running_game(match: Match) -> Position:
    match.require(MatchStatus.PLAYING)
    assert match.position is not None
    return match.position


def _completed(event: Event, options: Options, now: datetime, seed: bytes) -> Event:
    """Adds the two things that the game cannot know: the time and the seed."""
    if isinstance(event, TurnStarted):
        return replace(event, deadline=_deadline(options, now))
    if isinstance(event, MatchFinished):
        return replace(event, seed=seed.hex())
    return event


def _deadline(options: Options, now: datetime) -> datetime:
    return now + timedelta(seconds=options.turn_seconds)
