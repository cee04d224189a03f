"""What a card still needs, given the tray."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Final, assert_never

from domain.game.cards import CARDS, CardCode, MinimumSum, OfAKind, Values
from domain.game.dice import NUMBER_ON, Face

_HIGHEST: Final = max(NUMBER_ON.values())


@dataclass(frozen=True, eq=False, slots=True)
class Goal:
    """One way to fulfil a card: either `faces` to collect or a `total` to reach.

    `after` maps each face that helps to the goal that is left once it is in the tray. There are a
    few hundred goals, each made once.
    """

    dice_needed: int
    after: Mapping[Face, "Goal"]
    faces: tuple[Face, ...] = ()
    total: int = 0


MET: Final = Goal(0, {})


def goals_for(card: CardCode, tray: Sequence[Face] = ()) -> list[Goal]:
    """The ways to fulfil a card. Meeting any one of them is enough."""
    goals = []
    for goal in _goals_at_first(card):
        for face in tray:
            goal = goal.after.get(face, goal)
        goals.append(goal)
    return [MET] if MET in goals else goals


@cache
def _goals_at_first(card: CardCode) -> tuple[Goal, ...]:
    match requirement := CARDS[card].requirement:
        case Values(numbers):
            return (_collect(tuple(Face(str(number)) for number in sorted(numbers))),)
        case OfAKind(count):
            return tuple(_collect((face,) * count) for face in (*NUMBER_ON, Face.SKULL))
        case MinimumSum(total):
            return (_reach(total),)
        case None:
            return ()
        case _:
            assert_never(requirement)


@cache
def _collect(faces: tuple[Face, ...]) -> Goal:
    if not faces:
        return MET
    after = {face: _collect(faces[:index] + faces[index + 1 :]) for index, face in enumerate(faces)}
    return Goal(len(faces), after, faces=faces)


@cache
def _reach(total: int) -> Goal:
    if total <= 0:
        return MET
    after = {face: _reach(total - number) for face, number in NUMBER_ON.items()}
    return Goal(-(-total // _HIGHEST), after, total=total)
