"""Moves as integers. A die is named by what it shows, and a card by where it lies."""

from collections.abc import Iterator
from itertools import combinations_with_replacement, product
from typing import Final, assert_never

from domain.bots.basics import shows_trade
from domain.game import moves
from domain.game.cards import CardCode
from domain.game.dice import COLORS, DIE_KINDS, Color, Die, DieCode, DieStatus, Face
from domain.game.position import Position

_TOP: Final = [f"top{slot}" for slot in range(1, 6)]
PLACES: Final = [*(f"bottom{slot}" for slot in range(1, 6)), *_TOP]
_SPENT, _UNTHROWN, _ITSELF = "used", "new", "itself"


def look(die: Die) -> str:
    """Such as `pink:6`. Dice that look alike can stand for each other in any move."""
    return f"{die.color}:{_SPENT if die.status is DieStatus.SPENT else die.face or _UNTHROWN}"


def _sides(color: Color) -> list[Face]:
    return list(dict.fromkeys(DIE_KINDS[color].sides))


def _with_side(face: Face) -> list[Color]:
    return [color for color in COLORS if face in _sides(color)]


def _looks(color: Color) -> list[str]:
    spent = [_SPENT] if Face.REROLL in _sides(color) else []
    return [f"{color}:{shown}" for shown in (*_sides(color), *spent, _UNTHROWN)]


LOOKS: Final = [each for color in COLORS for each in _looks(color)]


def _all_actions() -> Iterator[tuple[str, ...]]:
    owned = [*COLORS, *(f"{color}:{Face.TRADE}" for color in _with_side(Face.TRADE))]
    yield from (("roll",), ("end",), ("bonus",))
    yield from product(["mark"], PLACES)
    yield from product(["remove"], _TOP)
    yield from product(["keep"], [each for each in LOOKS if not each.endswith(_UNTHROWN)])
    yield from product(["swap"], _with_side(Face.SWAP), COLORS)
    yield from product(["reroll"], _with_side(Face.REROLL), [_ITSELF, *LOOKS])
    for actor in _with_side(Face.ADJUST):
        yield from product(["adjust"], [actor], [_ITSELF], _sides(actor))
        for color in COLORS:
            yield from product(["adjust"], [actor], _looks(color), _sides(color))
    yield from product(["claim"], PLACES)
    yield from product(["claim"], PLACES[: -len(_TOP)], _TOP)
    yield from product(["bonus"], COLORS)
    yield from product(["return", "exchange"], owned)
    for color, pair in product(_with_side(Face.TRADE), combinations_with_replacement(COLORS, 2)):
        yield "trade", color, *pair


# Each action's name, such as `keep pink:6` or `claim bottom2 top5`. Its index is its number.
ACTIONS: Final = tuple(" ".join(words) for words in _all_actions())
_NUMBERS: Final = {name: number for number, name in enumerate(ACTIONS)}


def place_of(card: CardCode, position: Position) -> str:
    if card in position.top_row:
        return _TOP[position.top_row.index(card)]
    return PLACES[position.bottom_row.index(card)]


def action_of(move: moves.TurnMove, position: Position) -> int:
    """The action of a legal move. Of several dice to keep or return, it takes the first."""
    dice = {die.code: die for die in position.player.dice}

    def target(actor: DieCode, die: DieCode) -> str:
        return _ITSELF if die == actor else look(dice[die])

    def owned(die: DieCode) -> str:
        return look(dice[die]) if shows_trade(dice[die]) else dice[die].color

    words: list[str]
    match move:
        case moves.Roll() | moves.End() | moves.Bonus():
            return _NUMBERS[str(move)]
        case moves.Mark(card) | moves.Remove(card):
            words = [place_of(card, position)]
        case moves.Claim(card, promote):
            words = [place_of(each, position) for each in (card, promote) if each]
        case moves.Keep(kept):
            words = [look(dice[kept[0]])]
        case moves.Swap(die, color):
            words = [dice[die].color, color]
        case moves.Reroll(die, other):
            words = [dice[die].color, target(die, other)]
        case moves.Adjust(die, other, face):
            words = [dice[die].color, target(die, other), face]
        case moves.Return(returned):
            words = [owned(returned[0])]
        case moves.Exchange(die):
            words = [owned(die)]
        case moves.Trade(die, colors):
            words = [dice[die].color, *colors]
        case _:
            assert_never(move)
    return _NUMBERS[" ".join([str(move).split()[0], *words])]
