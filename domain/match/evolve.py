"""Applying a recorded event to a match."""

from collections.abc import Iterable
from datetime import datetime

from msgspec.structs import replace

from domain.game import evolve as game
from domain.game.events import GameEvent, MatchFinished, TurnStarted
from domain.game.setup import lay_out
from domain.match import events
from domain.match.departures import DEPARTURES
from domain.match.entry import Entry
from domain.match.state import Match, MatchStatus, Participant


class BrokenHistory(Exception):
    """These events cannot be one match's, in this order."""


def replay(entries: Iterable[Entry], match: Match | None = None) -> Match:
    """The match after these entries, starting from `match` or from nothing."""
    for entry in entries:
        match = evolve(match, entry)
    if match is None:
        raise BrokenHistory("a match has at least one event")
    return match


def evolve(match: Match | None, entry: Entry) -> Match:
    """The match after one more entry. Raises `BrokenHistory` if that cannot come next."""
    if entry.version != (expected := match.version + 1 if match else 1):
        raise BrokenHistory(f"event {entry.version} stands where event {expected} belongs")
    if match is None:
        if not isinstance(entry.event, events.MatchCreated):
            raise BrokenHistory("a match begins with its creation")
        return created(entry.event, entry.at, entry.hash)
    match = replace(match, version=entry.version, head=entry.hash, updated_at=entry.at)
    match entry.event:
        case events.MatchCreated():
            raise BrokenHistory("a match is created only once")
        case events.TableArranged() as arrangement:
            if match.version != 2 or not arrangement.players:
                raise BrokenHistory("a table is arranged for its players right after its creation")
            return replace(match, arrangement=arrangement)
        case events.PlayerJoined(_, player, entropy, bot):
            return seated(match, Participant(player, entropy, bot))
        case events.PlayerLeft(_, player, removed):
            return replace(
                match,
                participants=tuple(each for each in match.participants if each.player != player),
                removed=(*match.removed, player) if removed else match.removed,
            )
        case events.MatchStarted() as started:
            return _started(match, started)
        case events.ClockRestarted(_, deadline):
            return replace(match, deadline=deadline)
        case events.TimeGiven(_, _, deadline):
            return replace(match, deadline=deadline, times_given=match.times_given + 1)
        case events.MatchCancelled(reason, seed):
            position = game.stop(match.position) if match.position else None
            declined_by = entry.actor if reason is events.CancelReason.DECLINED else None
            match = replace(match, position=position, cancel_reason=reason, declined_by=declined_by)
            return _ended(match, MatchStatus.CANCELLED, seed)
        case game_event:
            return _played(match, game_event)


def seated(match: Match, newcomer: Participant) -> Match:
    """The match with one more player: in the seat that is reserved for them, or else the next."""
    table = [*match.participants, newcomer]
    if arrangement := match.arrangement:
        if newcomer.player not in match.invited:
            raise BrokenHistory("no seat is reserved for this player")
        table.sort(key=lambda each: arrangement.players.index(each.player))
    return replace(match, participants=tuple(table))


def created(event: events.MatchCreated, at: datetime, head: str) -> Match:
    return Match(
        id=event.match_id,
        options=event.options,
        commitment=event.commitment,
        rules_version=event.rules_version,
        chance_version=event.chance_version,
        rematch_of=event.rematch_of,
        created_at=at,
        updated_at=at,
        version=1,
        head=head,
    )


def _started(match: Match, event: events.MatchStarted) -> Match:
    table = zip(match.participants, event.entropy, strict=True)
    return replace(
        match,
        status=MatchStatus.PLAYING,
        participants=tuple(replace(each, entropy=entropy) for each, entropy in table),
        started_at=match.updated_at,
        position=lay_out(match.options.rules, match.options.length, event.setup),
    )


def _played(match: Match, event: GameEvent) -> Match:
    if match.position is None:
        raise BrokenHistory("the game has not started")
    match = replace(match, position=game.evolve(match.position, event))
    if isinstance(event, TurnStarted):
        return replace(match, deadline=event.deadline, times_given=0)
    if isinstance(event, MatchFinished):
        return _ended(replace(match, result=event), MatchStatus.FINISHED, event.seed)
    if departure := DEPARTURES.get(type(event)):
        return replace(match, departures=(*match.departures, departure))
    return match


def _ended(match: Match, status: MatchStatus, seed: str) -> Match:
    return replace(match, status=status, deadline=None, revealed_seed=seed)
