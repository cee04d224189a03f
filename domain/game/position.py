"""Everything on the table. It holds no secret, so anyone may see it, bots included."""

from typing import Final

from domain.game.cards import CardCode
from domain.game.dice import COLOR_OF, Color, Die, DieCode, DieStatus, Face
from domain.game.rules import GameLength, Phase, RuleSet
from domain.game.supply import Supply
from domain.value import Value

THROWN: Final = frozenset({DieStatus.ACTIVE, DieStatus.SPENT})


class Seat(Value, frozen=True):
    """What one player has: dice, claimed cards, points, and the card that their marker is on."""

    dice: tuple[Die, ...]
    cards: tuple[CardCode, ...] = ()
    points: int = 0
    marker: CardCode | None = None

    @property
    def hand(self) -> list[Die]:
        """The dice that are not in the tray."""
        return [die for die in self.dice if die.status is not DieStatus.IN_TRAY]

    @property
    def tray(self) -> list[Face]:
        """The faces of the dice that were kept in this turn."""
        return [die.face for die in self.dice if die.status is DieStatus.IN_TRAY and die.face]

    def die(self, code: DieCode) -> Die | None:
        for die in self.dice:
            if die.code == code:
                return die
        return None

    def count(self, color: Color) -> int:
        return [COLOR_OF[die.code] for die in self.dice].count(color)


class Position(Value, frozen=True):
    """The state of a game: the seats, the supply, the cards, and how far the turn has got."""

    rules: RuleSet
    seats: tuple[Seat, ...]
    supply: Supply
    top_row: tuple[CardCode, ...]
    bottom_row: tuple[CardCode, ...]
    pile_size: int
    length: GameLength = GameLength.NORMAL
    removed: tuple[CardCode, ...] = ()  # from the top row, in order
    turn: int = 0
    active_seat: int | None = None
    phase: Phase | None = None
    is_last_turn: bool = False
    has_rolled: bool = False
    kept_since_roll: bool = False
    swapped_since_roll: bool = False
    has_claimed: bool = False
    opus_magnum_seat: int | None = None
    departed: tuple[int, ...] = ()  # in the order of leaving
    dice_thrown: int = 0
    is_over: bool = False

    @property
    def mover(self) -> int:
        """The active seat, for code that runs only during a turn."""
        if self.active_seat is None:
            raise ValueError("no seat is on turn")
        return self.active_seat

    @property
    def player(self) -> Seat:
        """The `Seat` that is on turn."""
        seat = self.active_seat  # spares a call in every check of a move; `mover` only raises
        return self.seats[self.mover if seat is None else seat]

    @property
    def has_earned_roll(self) -> bool:
        """Whether a die went to the tray since the last roll, or under DESIGNER was swapped."""
        return self.kept_since_roll or (self.swapped_since_roll and self.rules is RuleSet.DESIGNER)

    @property
    def displayed(self) -> tuple[CardCode, ...]:
        return self.bottom_row + self.top_row

    @property
    def dice_to_throw(self) -> list[Die]:
        """The dice of the next roll. Under STANDARD, a die that was swapped in sits out."""
        if not self.has_rolled or self.rules is RuleSet.DESIGNER:
            return self.player.hand
        return [die for die in self.player.dice if die.status in THROWN]

    def marked_by(self, card: CardCode) -> int | None:
        """The seat whose marker is on the card, or None."""
        for number, seat in enumerate(self.seats):
            if seat.marker == card:
                return number
        return None
