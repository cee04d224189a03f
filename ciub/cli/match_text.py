"""A match as lines of plain text: its transcript, or one position."""

from collections.abc import Iterable, Iterator

from domain.game.events import MatchFinished, PhaseStarted, TurnEnded, TurnStarted
from domain.game.picture import listed_moves, picture
from domain.match.description import describe
from domain.match.entry import Entry
from domain.match.state import Match
from domain.match.versions import rulebook_of


def transcript(entries: Iterable[Entry]) -> Iterator[str]:
    """The lines that tell a match turn by turn. An event's line starts with its version."""
    for entry in entries:
        if isinstance(entry.event, TurnStarted | MatchFinished):
            yield ""
        if not isinstance(entry.event, PhaseStarted | TurnEnded):
            yield f"{entry.version:>5}  {describe(entry.event)}"
        if isinstance(entry.event, MatchFinished):
            yield ""
            yield from _standings(entry.event)


def snapshot(match: Match, last: Entry, following: Entry | None) -> Iterator[str]:
    """The lines that show the position between the `last` event and the `following` one."""
    yield f"Version {match.version}, {match.status}. {describe(last.event)}"
    position = match.position
    if position is None:
        yield f"Seats taken: {len(match.participants)} of {match.options.max_players}"
        return
    yield from picture(position)
    if match.result:
        yield from ("", *_standings(match.result))
    elif following and following.command is None:
        yield from ("", "No move is possible here: the next event belongs to the same command.")
    else:
        yield from listed_moves(rulebook_of(match).legal_moves(position))


def _standings(result: MatchFinished) -> Iterator[str]:
    yield "Rank  Seat  Points  Dice"
    for each in sorted(result.standings, key=lambda standing: standing.rank):
        yield f"{each.rank:>4}{each.seat:>6}{each.points:>8}{each.dice:>6}"
