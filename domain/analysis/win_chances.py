"""Each seat's chance to win, over a whole match."""

from collections.abc import Iterator, Mapping, Sequence

from domain.analysis.analysis import WinChances
from domain.analysis.skill import Skills
from domain.bots.model.model import Model
from domain.game.events import MatchFinished, TurnStarted
from domain.match.entry import Entry
from domain.match.evolve import replay


def win_chances(
    entries: Sequence[Entry], accuracies: Mapping[int, float], model: Model
) -> Iterator[WinChances]:
    """The chances at the start of each turn, and at the end. `accuracies` are by turn."""
    match, skills = None, None
    for entry in entries:
        if not isinstance(entry.event, TurnStarted | MatchFinished):
            continue
        match = replay(entries[match.version if match else 0 : entry.version], match)
        position = match.position
        assert position
        skills = skills or Skills.unknown(len(position.seats))
        worths = model.between(skills.by_seat()).worths(position)
        if not position.is_over and position.turn in accuracies:
            skills = skills.after(position.mover, accuracies[position.turn])
        by_seat = [worths[n].chance if n in worths else 0.0 for n in range(len(position.seats))]
        yield WinChances(entry.version, position.turn, _rounded(by_seat))


def _rounded(chances: list[float]) -> tuple[float, ...]:
    """With six digits, and the largest made to fit, so that they still add up to 1."""
    rounded = [round(chance, 6) for chance in chances]
    largest = rounded.index(max(rounded))
    rounded[largest] = round(rounded[largest] + 1 - sum(rounded), 6)
    return tuple(rounded)
