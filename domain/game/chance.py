"""Where throws and shuffles come from: a pure function of a secret key."""

import hmac
from collections.abc import Sequence
from functools import lru_cache

from domain.game.cards import CardCode
from domain.game.deck import LEFT_OUT, LEVELS, cards_of_level, pile_by_level
from domain.game.dice import DieCode, Face, sides_of
from domain.game.position import Position
from domain.game.rules import GameLength
from domain.value import Value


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
        for cards, left_out in self._levels():
            for last in range(len(cards) - 1, 0, -1):
                other = self.draw("deck", draws, last + 1)
                cards[last], cards[other] = cards[other], cards[last]
                draws += 1
            deck += cards[left_out:]
        return tuple(deck)

    def _levels(self) -> list[tuple[list[CardCode], int]]:
        """The cards to shuffle, level by level, and how many of each then stay in the box."""
        left_out = zip(LEVELS, LEFT_OUT[self.length][self.players], strict=True)
        return [(cards_of_level(level, self.length), count) for level, count in left_out]

    def __repr__(self) -> str:
        return "Chance(<secret>)"


class ChanceFrom(Chance, frozen=True):
    """The throws and the pile of a game that goes on from a position, whose own are not known."""

    start: Position

    def _levels(self) -> list[tuple[list[CardCode], int]]:
        return [(unseen, len(unseen) - count) for unseen, count in pile_by_level(self.start)]
