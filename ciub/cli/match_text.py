"""A match as lines of plain text: its transcript, or one position."""

import re
from collections.abc import Iterable, Iterator, Mapping
from datetime import UTC

from domain.game.events import MatchFinished, PhaseStarted, TurnEnded, TurnStarted
from domain.game.picture import listed_moves, picture
from domain.match.description import describe
from domain.match.entry import Entry
from domain.match.events import PlayerJoined, PlayerLeft
from domain.match.ids import PlayerId
from domain.match.state import Match
from domain.match.versions import rulebook_of


def transcript(entries: Iterable[Entry], names: Mapping[PlayerId, str]) -> Iterator[str]:
    """The lines that tell a match turn by turn. An event's starts with its version and its time."""
    seats: dict[int, str] = {}
    day = None
    for entry in entries:
        event, at = entry.event, entry.at.astimezone(UTC)
        if isinstance(event, PlayerJoined):
            seats[event.seat] = names.get(event.player, "")
        if isinstance(event, TurnStarted | MatchFinished):
            yield ""
        if not isinstance(event, PhaseStarted | TurnEnded):
            if day != (day := at.date()):
                yield f"{'':>5}  {day} UTC"
            time = at.time().isoformat("milliseconds")
            yield f"{entry.version:>5}  {time}  {_with_names(describe(event), seats)}"
        if isinstance(event, PlayerLeft):  # later seats move up
            seats = dict(enumerate(name for seat, name in seats.items() if seat != event.seat))
        if isinstance(event, MatchFinished):
            yield ""
            yield from _standings(event, seats)


def snapshot(
    match: Match, last: Entry, following: Entry | None, names: Mapping[PlayerId, str]
) -> Iterator[str]:
    """The lines that show the position between the `last` event and the `following` one."""
    yield f"Version {match.version}, {match.status}. {describe(last.event)}"
    yield f"Time: {last.at.astimezone(UTC):%Y-%m-%d %H:%M:%S.%f}"[:-3] + " UTC"
    seats = {
        match.seat_of(player) or 0: names[player] for player in match.players if player in names
    }
    yield from (f"Seat {seat} is {name}" for seat, name in seats.items())
    position = match.position
    if position is None:
        yield f"Seats taken: {len(match.participants)} of {match.options.max_players}"
        return
    yield from picture(position)
    if match.result:
        yield from ("", *_standings(match.result, seats))
    elif following and following.command is None:
        yield from ("", "No move is possible here: the next event belongs to the same command.")
    else:
        yield from listed_moves(rulebook_of(match).legal_moves(position))


def _standings(result: MatchFinished, names: Mapping[int, str]) -> Iterator[str]:
    yield "Rank  Seat  Points  Dice"
    for each in sorted(result.standings, key=lambda standing: standing.rank):
        name = names.get(each.seat, "")
        yield f"{each.rank:>4}{each.seat:>6}{each.points:>8}{each.dice:>6}  {name}".rstrip()


def _with_names(line: str, names: Mapping[int, str]) -> str:
    def named(found: re.Match[str]) -> str:
        name = names.get(int(found[1]))
        return f"{found[0]} ({name})" if name else found[0]

    return re.sub(r"\b[Ss]eat (\d)\b", named, line)
