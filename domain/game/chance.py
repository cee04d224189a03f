"""Where throws and shuffles come from: a pure function of a secret key."""

import hmac
from collections.abc import Sequence
from functools import lru_cache
from typing import Final

from domain.game.cards import CARDS, CardCode
from domain.game.dice import DieCode, Face, sides_of
from domain.game.rules import GameLength
from domain.value import Value

LEVELS: Final = "ABC"

# How many cards of levels A, B and C stay in the box, by length and number of players.
LEFT_OUT: Final = {
    GameLength.NORMAL: {2: (4, 4, 4), 3: (2, 2, 2), 4: (0, 0, 0)},
    GameLength.SHORT: {2: (4, 2, 2), 3: (2, 1, 1), 4: (0, 0, 0)},
}


class Chance(Value, frozen=True):
    """The source of all throws and shuffles in one game.

    Whoever holds it knows the future, so it never leaves `decide`.
    """

    key: bytes
    length: GameLength
    players: int

    def draw(self, purpose: str, index: int, outcomes: int) -> int:
        """A number below `outcomes`, fixed by the key, the purpose and the index."""
        digest = hmac.digest(self.key, f"{purpose}:{index}".encode(), "sha256")
        return int.from_bytes(digest) % outcomes

    def throw(self, die: DieCode, thrown_so_far: int) -> Face:
        """The face that the die lands on, after this many throws in the game."""
        return sides_of(die)[self.draw("die", thrown_so_far, 6)]

    def starting_seat(self) -> int:
        return self.draw("start", 0, self.players)

    @lru_cache(maxsize=1024)  # noqa: B019 (bounded, and a Chance is a small value)
    def deck(self) -> Sequence[CardCode]:
        """The cards in play, first to last: the bottom row, the top row, then the pile."""
        deck: list[CardCode] = []
        draws = 0
        for level, left_out in zip(LEVELS, LEFT_OUT[self.length][self.players], strict=True):
            cards = self._unshuffled(level)
            for last in range(len(cards) - 1, 0, -1):
                other = self.draw("deck", draws, last + 1)
                cards[last], cards[other] = cards[other], cards[last]
                draws += 1
            deck += cards[left_out:]
        return tuple(deck)

    def _unshuffled(self, level: str) -> list[CardCode]:
        is_short = self.length is GameLength.SHORT
        return [
            card.code
            for card in CARDS.values()
            if card.level == level and not (is_short and card.long_game_only)
        ]

    def __repr__(self) -> str:
        return "Chance(<secret>)"
