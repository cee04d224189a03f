"""The 33 cards, and what a tray must hold to fulfil each."""

from collections.abc import Mapping, Sequence
from typing import Final, TypeAlias

from domain.game.dice import NUMBER_ON, Face
from domain.value import Value

CardCode: TypeAlias = str


class Values(Value, frozen=True):
    """Requires all of these numbers, with repeats."""

    numbers: tuple[int, ...]

    def is_met_by(self, tray: Sequence[Face]) -> bool:
        shown = [NUMBER_ON.get(face) for face in tray]
        return all(shown.count(number) >= self.numbers.count(number) for number in self.numbers)

    def __str__(self) -> str:
        return " ".join(map(str, self.numbers))


class OfAKind(Value, frozen=True):
    """Requires `count` equal numbers, or as many skulls."""

    count: int

    def is_met_by(self, tray: Sequence[Face]) -> bool:
        return any(
            tray.count(face) >= self.count
            for face in tray
            if face in NUMBER_ON or face is Face.SKULL
        )

    def __str__(self) -> str:
        return f"{self.count} of a kind"


class MinimumSum(Value, frozen=True):
    """Requires numbers that add up to at least `total`."""

    total: int

    def is_met_by(self, tray: Sequence[Face]) -> bool:
        return sum(NUMBER_ON.get(face, 0) for face in tray) >= self.total

    def __str__(self) -> str:
        return f"a sum of {self.total} or more"


Requirement: TypeAlias = Values | OfAKind | MinimumSum


class Card(Value, frozen=True):
    """A card: its points, and what a tray must hold to claim it (None for the Opus Magnum)."""

    code: CardCode
    points: int
    requirement: Requirement | None
    long_game_only: bool = False

    @property
    def level(self) -> str:
        return self.code[0]

    def is_fulfilled_by(self, tray: Sequence[Face]) -> bool:
        return self.requirement is not None and self.requirement.is_met_by(tray)


OPUS_MAGNUM: Final = Card("D1", 5, None)

# The shuffle starts from this order, so it is part of every stored match.
CARDS: Final[Mapping[CardCode, Card]] = {
    card.code: card
    for card in (
        Card("A1", 3, Values((1, 1, 1))),
        Card("A2", 4, Values((1, 4, 7))),
        Card("A3", 3, Values((2, 4, 6))),
        Card("A4", 4, Values((6, 6))),
        Card("A5", 3, Values((1, 3, 3, 5))),
        Card("A6", 4, Values((2, 2, 2, 2))),
        Card("A7", 3, Values((2, 2, 4, 4))),
        Card("A8", 4, Values((3, 3, 3, 3))),
        Card("A9", 3, OfAKind(4)),
        Card("A10", 3, MinimumSum(20)),
        Card("B1", 6, Values((6, 6, 6))),
        Card("B2", 6, Values((1, 3, 5, 7))),
        Card("B3", 5, Values((1, 1, 3, 5, 5))),
        Card("B4", 5, Values((2, 2, 4, 4, 6))),
        Card("B5", 5, OfAKind(5)),
        Card("B6", 5, MinimumSum(27)),
        Card("B7", 4, Values((1, 1, 1, 1)), long_game_only=True),
        Card("B8", 6, Values((1, 1, 6, 6)), long_game_only=True),
        Card("B9", 6, Values((2, 2, 2, 2, 2)), long_game_only=True),
        Card("B10", 5, Values((2, 3, 4, 5, 6)), long_game_only=True),
        Card("B11", 6, Values((3, 3, 3, 3, 3)), long_game_only=True),
        Card("C1", 7, Values((7, 7, 7))),
        Card("C2", 8, Values((6, 6, 6, 6, 6))),
        Card("C3", 7, Values((1, 1, 1, 3, 3, 3))),
        Card("C4", 6, Values((1, 2, 3, 4, 5, 6))),
        Card("C5", 7, Values((2, 2, 4, 4, 6, 6))),
        Card("C6", 8, MinimumSum(33)),
        Card("C7", 7, Values((6, 6, 6, 6)), long_game_only=True),
        Card("C8", 8, Values((1, 1, 1, 1, 6, 6)), long_game_only=True),
        Card("C9", 6, Values((1, 1, 3, 3, 5, 5)), long_game_only=True),
        Card("C10", 7, OfAKind(6), long_game_only=True),
        Card("C11", 6, MinimumSum(30), long_game_only=True),
        OPUS_MAGNUM,
    )
}
