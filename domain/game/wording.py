"""A move in the words of the table, where dice have colours and faces but no codes."""

from collections.abc import Mapping, Sequence
from typing import assert_never

from domain.game import moves
from domain.game.cards import CARDS
from domain.game.dice import COLOR_OF, Color, DieCode, Face


def describe_move(move: moves.Move, faces: Mapping[DieCode, Face | None]) -> str:
    """Such as "Keep the yellow 5". `faces` has what the move's dice show."""

    def the(die: DieCode) -> str:
        face = faces.get(die)
        if face is None:
            return _a_die(COLOR_OF[die])
        is_an_action = face in (Face.SWAP, Face.REROLL, Face.ADJUST)
        return f"the {COLOR_OF[die]} {face_name(face)}" + " die" * is_an_action

    def object_of(die: DieCode, target: DieCode) -> str:
        return "itself" if die == target else the(target)

    match move:
        case moves.Mark(card):
            return f"Reserve {card} with your marker"
        case moves.Remove(card):
            return f"Replace {card} from the pile"
        case moves.Roll():
            return "Roll the dice"
        case moves.Keep(dice):
            return f"Keep {listed(list(map(the, dice)))}"
        case moves.Swap(die, color):
            return f"Swap {the(die)} for {_a_die(color)}"
        case moves.Reroll(die, target):
            return f"Use {the(die)} to throw {object_of(die, target)} again"
        case moves.Adjust(die, target, face):
            return f"Use {the(die)} to turn {object_of(die, target)} to {face_name(face)}"
        case moves.Claim(card, promote):
            points = CARDS[card].points
            claim = f"Claim {card} for {points} point{'' if points == 1 else 's'}"
            return f"{claim}, and move {promote} down" if promote else claim
        case moves.Bonus(color):
            return f"Take {_a_die(color)} in place of a card" if color else "Take no card"
        case moves.Return(dice):
            return f"Give back {listed(list(map(the, dice)))}"
        case moves.Trade(die, colors):
            one, other = colors
            taken = f"two {one} dice" if one is other else f"{_a_die(one)} and {_a_die(other)}"
            return f"Trade {the(die)} for {taken}"
        case moves.Exchange(die):
            return f"Exchange {the(die)} for {_a_die(Color.WHITE)}"
        case moves.End():
            return "End the turn"
        case moves.Resign():
            return "Resign"
        case _:
            assert_never(move)


def face_name(face: Face) -> str:
    return "2-for-1" if face is Face.TRADE else face.value


def listed(items: Sequence[str]) -> str:
    return f"{', '.join(items[:-1])} and {items[-1]}" if len(items) > 1 else "".join(items)


def _a_die(color: Color) -> str:
    return f"{'an' if color is Color.ORANGE else 'a'} {color} die"
