"""Which cards a game is played with, and what anyone can know of its pile."""

from typing import Final

from domain.game.cards import CARDS, CardCode
from domain.game.position import Position
from domain.game.rules import GameLength

LEVELS: Final = "ABC"

# How many cards of levels A, B and C stay in the box, by length and number of players.
LEFT_OUT: Final = {
    GameLength.NORMAL: {2: (4, 4, 4), 3: (2, 2, 2), 4: (0, 0, 0)},
    GameLength.SHORT: {2: (4, 2, 2), 3: (2, 1, 1), 4: (0, 0, 0)},
}


def cards_of_level(level: str, length: GameLength) -> list[CardCode]:
    """The level's cards before the shuffle."""
    is_short = length is GameLength.SHORT
    return [
        card.code
        for card in CARDS.values()
        if card.level == level and not (is_short and card.long_game_only)
    ]


def pile_by_level(position: Position) -> list[tuple[list[CardCode], int]]:
    """For each level: the cards that nobody has seen, and how many of them are in the pile."""
    won = (card for seat in position.seats for card in seat.cards)
    seen = {*position.displayed, *position.removed, *won}
    levels = []
    for level, left_out in zip(LEVELS, LEFT_OUT[position.length][len(position.seats)], strict=True):
        unseen = [card for card in cards_of_level(level, position.length) if card not in seen]
        levels.append((unseen, len(unseen) - left_out))
    return levels


def next_cards(position: Position) -> list[CardCode]:
    """The cards that could be drawn next, all equally likely."""
    return next((unseen for unseen, in_the_pile in pile_by_level(position) if in_the_pile), [])
