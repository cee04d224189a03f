"""Who took a seat, and never played."""

from collections.abc import Iterable

from domain.game import events
from domain.match.commands import Play
from domain.match.entry import Entry
from domain.match.events import MatchStarted
from domain.match.ids import PlayerId


def no_shows(entries: Iterable[Entry]) -> set[PlayerId]:
    """The players who ran out of time without having made a move."""
    players: tuple[PlayerId, ...] = ()
    moved, timed_out = set(), set()
    for entry in entries:
        if isinstance(entry.command, Play):
            moved.add(entry.actor)
        elif isinstance(entry.event, MatchStarted):
            players = entry.event.players
        elif isinstance(entry.event, events.PlayerTimedOut):
            timed_out.add(players[entry.event.seat])
    return timed_out - moved
