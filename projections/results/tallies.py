"""Counts that can be added up: over a player's seats, or over many matches."""

from collections import Counter
from collections.abc import Hashable, Iterable
from itertools import product
from typing import Final, Self, TypeAlias, TypeVar

from msgspec import Struct, field

from domain.game.cards import CARDS
from domain.game.dice import DIE_KINDS, Color
from domain.game.rules import MAX_PLAYERS

K = TypeVar("K")

# The totals of one match or of many, under keys such as "turns" and ("claimed", "A1").
MatchTally: TypeAlias = Counter[Hashable]
# The same as a list in the order of `_KEYS`, which is smaller and far quicker to add.
Counts: TypeAlias = list[int]

_CARD_COUNTS: Final = "displayed", "marked", "removed", "claimed", "claimer won", "turns displayed"
_KEYS: Final = (  # stored, so a change raises the version of `Results`
    *("matches", "turns", "microseconds"),
    *product(("matches by turn order", "wins by turn order"), range(1, MAX_PLAYERS + 1)),
    *product(_CARD_COUNTS, CARDS),
    *((color, face) for color in Color for face in dict.fromkeys(DIE_KINDS[color].sides)),
)


def to_counts(tally: MatchTally) -> Counts:
    return [tally[key] for key in _KEYS]


def total_of(counts: Iterable[Counts]) -> MatchTally:
    return Counter(dict(zip(_KEYS, map(sum, zip(*counts, strict=True)), strict=False)))


class Tally(Struct, omit_defaults=True):
    """Counts that add up field by field. Each field is a number, or a dict of numbers."""

    def add(self, other: Self) -> None:
        for name in self.__struct_fields__:
            if isinstance(more := getattr(other, name), dict):
                mine = getattr(self, name)
                for key, number in more.items():
                    mine[key] = mine.get(key, 0) + number
            elif more:
                setattr(self, name, getattr(self, name) + more)


def count(counts: dict[K, int], key: K) -> None:
    """Adds one to the key's count."""
    counts[key] = counts.get(key, 0) + 1


class SeatTally(Tally):
    """What a player did, in one match or in many."""

    points: int = 0
    turns: int = 0
    rolls: int = 0
    swaps: int = 0
    rerolls: int = 0
    adjusts: int = 0
    trades: int = 0
    exchanges: int = 0
    marks: int = 0
    removals: int = 0
    opus_magnums: int = 0
    resignations: int = 0
    timeouts: int = 0
    cards_by_level: dict[str, int] = field(default_factory=dict)
    colors_taken: dict[Color, int] = field(default_factory=dict)

    @property
    def cards_claimed(self) -> int:
        return sum(self.cards_by_level.values())


class Rivalry(Tally):
    """How often one player finished ahead of, behind and level with another.

    It is stored as the player with the lower id sees it.
    """

    ahead: int = 0
    behind: int = 0
    level: int = 0


class Career(Struct, omit_defaults=True):
    """A player's totals over all finished matches. Streaks depend on order, so it is no `Tally`."""

    play: SeatTally = field(default_factory=SeatTally)
    placings: dict[int, int] = field(default_factory=dict)
    best_score: int = 0
    win_streak: int = 0
    longest_win_streak: int = 0

    def add(self, seat: SeatTally, rank: int) -> None:
        self.play.add(seat)
        count(self.placings, rank)
        self.best_score = max(self.best_score, seat.points)
        self.win_streak = self.win_streak + 1 if rank == 1 else 0
        self.longest_win_streak = max(self.longest_win_streak, self.win_streak)
