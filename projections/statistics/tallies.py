"""Counts that can be added up: over a player's seats, or over many matches."""

from typing import Any, Self, TypeVar

from msgspec import Struct, field

from domain.game.cards import CardCode
from domain.game.dice import Color, Face

K = TypeVar("K")


class Tally(Struct, omit_defaults=True):
    """Counts that add up field by field. Each field is a number, a tally, or a dict of those."""

    def add(self, other: Self) -> Self:
        """Adds `other` to this tally in place, and returns this one."""
        for name in self.__struct_fields__:
            setattr(self, name, _sum(getattr(self, name), getattr(other, name)))
        return self


def _sum(mine: Any, other: Any) -> Any:
    if isinstance(mine, dict):
        for key, value in other.items():
            mine[key] = _sum(mine.get(key) or type(value)(), value)
        return mine
    return mine.add(other) if isinstance(mine, Tally) else mine + other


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


class CardTally(Tally):
    """What happened to one card, in one match or in many."""

    displayed: int = 0
    marked: int = 0
    removed: int = 0
    claimed: int = 0
    turns_displayed: int = 0


class MatchTally(Tally):
    """The totals of one match or of many."""

    matches: int = 0
    turns: int = 0
    seconds: float = 0
    matches_by_turn_order: dict[int, int] = field(default_factory=dict)
    wins_by_turn_order: dict[int, int] = field(default_factory=dict)
    cards: dict[CardCode, CardTally] = field(default_factory=dict)
    faces: dict[Color, dict[Face, int]] = field(default_factory=dict)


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
