"""Deciding the commands of a lobby, from its creation to the start.

Each command's function returns the events that it causes, or raises `Refused`.
"""

from msgspec.structs import replace

from domain.game.rules import MIN_PLAYERS
from domain.game.setup import first_turn
from domain.match import commands, events
from domain.match.bot_players import BOT_PLAYERS
from domain.match.events import Event
from domain.match.evolve import seated
from domain.match.fairness import check_entropy, commitment_to
from domain.match.ids import MatchId, PlayerId
from domain.match.options import BotLevel, Options
from domain.match.request import Request
from domain.match.state import Match, MatchStatus, Participant
from domain.match.versions import chance_of, current_versions, rulebook_of
from domain.reasons import Reason
from domain.refusals import Refused


def creation(
    request: Request, options: Options, seed: bytes, rematch_of: MatchId | None = None
) -> events.MatchCreated:
    options.check()
    versions = request.versions or current_versions()
    return events.MatchCreated(
        match_id=request.match_id,
        options=options,
        commitment=commitment_to(seed),
        rules_version=versions.rules,
        chance_version=versions.chance,
        rematch_of=rematch_of,
    )


def create(request: Request, command: commands.Create, host: PlayerId, seed: bytes) -> list[Event]:
    created = creation(request, command.options, seed, command.rematch_of)
    return [created, events.PlayerJoined(seat=0, player=host, entropy="", bot=None)]


def join(match: Match, player: PlayerId, entropy: str, seed: bytes) -> list[Event]:
    check_entropy(entropy)
    require_seat_for(match, player)
    return _seat(match, Participant(player, entropy, bot=None), seed)


def require_seat_for(match: Match, player: PlayerId) -> None:
    if player in match.players:
        raise Refused(Reason.ALREADY_AT_TABLE)
    if player in match.removed:
        raise Refused(Reason.NO_SEAT_FOR_YOU)
    if match.arrangement and player not in match.invited:
        raise Refused(Reason.SEATS_ARE_RESERVED)
    _require_free_seat(match)


def decline(match: Match, player: PlayerId, seed: bytes) -> list[Event]:
    if match.rematch_of is None:
        raise Refused(Reason.NOTHING_TO_DECLINE)
    if player == match.host:
        return cancel(match, player, seed)
    if player not in match.players:
        require_seat_for(match, player)
    match.require(MatchStatus.OPEN)
    return [events.MatchCancelled(events.CancelReason.DECLINED, seed.hex())]


def add_bot(match: Match, actor: PlayerId, level: BotLevel, seed: bytes) -> list[Event]:
    _require_host(match, actor, Reason.ONLY_HOST_ADDS_BOTS)
    _require_free_seat(match)
    for player in BOT_PLAYERS[level]:
        if player not in match.players:
            return _seat(match, Participant(player, entropy="", bot=level), seed)
    raise Refused(Reason.NO_BOT_LEFT, level=level)


def leave(match: Match, player: PlayerId, seed: bytes) -> list[Event]:
    seat = match.seat_of(player)
    if seat is None:
        raise Refused(Reason.NOT_AT_TABLE)
    match.require(MatchStatus.OPEN)
    if player == match.host:
        return cancel(match, player, seed)
    return [events.PlayerLeft(seat, player, removed=False)]


def remove_player(match: Match, actor: PlayerId, player: PlayerId) -> list[Event]:
    _require_host(match, actor, Reason.ONLY_HOST_REMOVES)
    match.require(MatchStatus.OPEN)
    seat = match.seat_of(player)
    if seat is None:
        raise Refused(Reason.PLAYER_NOT_AT_TABLE)
    if player == match.host:
        raise Refused(Reason.REMOVING_THE_HOST)
    return [events.PlayerLeft(seat, player, removed=True)]


def cancel(match: Match, actor: PlayerId, seed: bytes) -> list[Event]:
    _require_host(match, actor, Reason.ONLY_HOST_CANCELS)
    match.require(MatchStatus.OPEN)
    return [events.MatchCancelled(events.CancelReason.HOST, seed.hex())]


def start(match: Match, actor: PlayerId, entropy: str, seed: bytes) -> list[Event]:
    check_entropy(entropy)
    _require_host(match, actor, Reason.ONLY_HOST_STARTS)
    match.require(MatchStatus.OPEN)
    if len(match.participants) < MIN_PLAYERS:
        raise Refused(Reason.TOO_FEW_PLAYERS, least=MIN_PLAYERS)
    host, *guests = match.participants
    return _begin(replace(match, participants=(replace(host, entropy=entropy), *guests)), seed)


def _seat(match: Match, newcomer: Participant, seed: bytes) -> list[Event]:
    match = seated(match, newcomer)
    seat = match.seat_of(newcomer.player)
    assert seat is not None
    joined = events.PlayerJoined(seat, newcomer.player, newcomer.entropy, newcomer.bot)
    if match.options.auto_start and match.is_full:
        return [joined, *_begin(match, seed)]
    return [joined]


def _begin(match: Match, seed: bytes) -> list[Event]:
    setup = rulebook_of(match).set_up(match.options.rules, chance_of(match, seed))
    started = events.MatchStarted(match.players, match.entropy, match.is_rated, setup)
    return [started, first_turn(setup)]


def _require_free_seat(match: Match) -> None:
    # A table that started by filling up is full first: its latecomers lost a race for a seat.
    filled_up = match.status is MatchStatus.PLAYING and match.options.auto_start
    if match.is_full and (filled_up or match.status is MatchStatus.OPEN):
        raise Refused(Reason.TABLE_IS_FULL, seats=match.options.max_players)
    match.require(MatchStatus.OPEN)


def _require_host(match: Match, actor: PlayerId, otherwise: Reason) -> None:
    if match.arrangement:
        raise Refused(Reason.SEATS_ARE_RESERVED)
    if actor != match.host:
        raise Refused(otherwise)
