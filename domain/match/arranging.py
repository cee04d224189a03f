"""Deciding what is special at a table whose seats are reserved. Joining is as in any lobby."""

from collections.abc import Mapping
from datetime import timedelta

from msgspec.structs import replace

from domain.game.rules import MAX_PLAYERS, MIN_PLAYERS
from domain.match import commands, lobby
from domain.match.bot_players import ALL_BOTS
from domain.match.events import CancelReason, Event, MatchCancelled, TableArranged
from domain.match.evolve import created, seated
from domain.match.fairness import check_entropy
from domain.match.ids import PlayerId
from domain.match.options import MAX_TURN_SECONDS, MIN_TURN_SECONDS, Options
from domain.match.request import Request
from domain.match.state import Match, MatchStatus, Participant
from domain.reasons import Reason
from domain.refusals import Refused, check_range


def check_arrangement(command: commands.Arrange) -> None:
    """Raises `Refused` for a table that cannot be."""
    _check_table(command.options, command.players)
    check_entropy(command.entropy)
    check_range("openSeconds", command.open_seconds, MIN_TURN_SECONDS, MAX_TURN_SECONDS)


def arrange(
    request: Request, command: commands.Arrange, organizer: PlayerId, seed: bytes
) -> list[Event]:
    check_arrangement(command)
    seconds = command.open_seconds
    closes_at = request.at + timedelta(seconds=seconds) if seconds else None
    table = TableArranged(organizer, command.players, closes_at, tournament=None, round=None)
    accepted = {organizer: command.entropy} if organizer in command.players else {}
    return _open(request, command.options, table, accepted, seed)


def pair(request: Request, command: commands.Pair, seed: bytes) -> list[Event]:
    _check_table(command.options, command.players)
    table = TableArranged(
        command.organizer, command.players, None, command.tournament, command.round
    )
    accepted = dict(zip(command.players, command.entropy, strict=False))
    return _open(request, command.options, table, accepted, seed)


def decline(match: Match, table: TableArranged, player: PlayerId, seed: bytes) -> list[Event]:
    """Nobody else can take the seat, so giving it up cancels the table too."""
    if player not in table.players:
        raise Refused(Reason.SEATS_ARE_RESERVED)
    match.require(MatchStatus.OPEN)
    reason = CancelReason.HOST if player == table.organizer else CancelReason.DECLINED
    return [MatchCancelled(reason, seed.hex())]


def cancel(match: Match, table: TableArranged, player: PlayerId, seed: bytes) -> list[Event]:
    if player != table.organizer:
        raise Refused(Reason.ORGANIZER_ONLY)
    match.require(MatchStatus.OPEN)
    return [MatchCancelled(CancelReason.HOST, seed.hex())]


def _check_table(options: Options, players: tuple[PlayerId, ...]) -> None:
    is_sound = options.auto_start and len(players) == len(set(players)) == options.max_players
    if not (is_sound and MIN_PLAYERS <= len(players) <= MAX_PLAYERS):
        raise Refused(Reason.WRONG_PLAYERS, least=MIN_PLAYERS, most=MAX_PLAYERS)
    if any(player in ALL_BOTS for player in players):
        raise Refused(Reason.BOT_CANNOT_ACCEPT)
    options.check()


def _open(
    request: Request,
    options: Options,
    table: TableArranged,
    accepted: Mapping[PlayerId, str],
    seed: bytes,
) -> list[Event]:
    """Creates the table, and seats those who have `accepted`, each with their entropy."""
    creation = lobby.creation(request, options, seed)
    events: list[Event] = [creation, table]
    match = replace(created(creation, request.at, head=""), arrangement=table)
    for player, entropy in accepted.items():
        events += lobby.join(match, player, entropy, seed)
        match = seated(match, Participant(player, entropy, bot=None))
    return events
