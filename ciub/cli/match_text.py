"""A match as lines of plain text: its transcript, or one position."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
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
    seats: list[PlayerId] = []
    day = None
    for entry in entries:
        event, at = entry.event, entry.at.astimezone(UTC)
        if isinstance(event, PlayerJoined):
            seats.append(event.player)
        if isinstance(event, TurnStarted | MatchFinished):
            yield ""
        if not isinstance(event, PhaseStarted | TurnEnded):
            if day != (day := at.date()):
                yield f"{'':>5}  {day} UTC"
            time = at.time().isoformat("milliseconds")
            yield f"{entry.version:>5}  {time}  {_with_names(describe(event), seats, names)}"
        if isinstance(event, PlayerLeft):
            seats = [player for player in seats if player != event.player]
        if isinstance(event, MatchFinished):
            yield ""
            yield from _standings(event, seats, names)


def snapshot(
    match: Match, last: Entry, following: Entry | None, names: Mapping[PlayerId, str]
) -> Iterator[str]:
    """The lines that show the position between the `last` event and the `following` one."""
    yield f"Version {match.version}, {match.status}. {describe(last.event)}"
    yield f"Time: {last.at.astimezone(UTC):%Y-%m-%d %H:%M:%S.%f}"[:-3] + " UTC"
    for seat, player in enumerate(match.players):
        if player in names:
            yield f"Seat {seat} is {names[player]}"
    position = match.position
    if position is None:
        yield f"Seats taken: {len(match.participants)} of {match.options.max_players}"
        return
    yield from picture(position)
    if match.result:
        yield from ("", *_standings(match.result, match.players, names))
    elif following and following.command is None:
        yield from ("", "No move is possible here: the next event belongs to the same command.")
    else:
        yield from listed_moves(rulebook_of(match).legal_moves(position))


def _standings(
    result: MatchFinished, seats: Sequence[PlayerId], names: Mapping[PlayerId, str]
) -> Iterator[str]:
    yield "Rank  Seat  Points  Dice"
    for each in sorted(result.standings, key=lambda standing: standing.rank):
        name = _names_by_seat(seats, names).get(each.seat, "")
        yield f"{each.rank:>4}{each.seat:>6}{each.points:>8}{each.dice:>6}  {name}".rstrip()


def _with_names(line: str, seats: Sequence[PlayerId], names: Mapping[PlayerId, str]) -> str:
    by_seat = _names_by_seat(seats, names)

    def named(found: re.Match[str]) -> str:
        name = by_seat.get(int(found[1]))
        return f"{found[0]} ({name})" if name else found[0]

    return re.sub(r"\b[Ss]eat (\d)\b", named, line)


def _names_by_seat(seats: Sequence[PlayerId], names: Mapping[PlayerId, str]) -> dict[int, str]:
    return {seat: names[player] for seat, player in enumerate(seats) if player in names}
