"""A position between rolls as a row of small integers, which is all that the model sees."""

from collections.abc import Mapping, Sequence
from typing import Final, NamedTuple, TypeAlias

from domain.bots.probability.pool import Pool, counts, pool_of
from domain.game.cards import CARDS, OPUS_MAGNUM, CardCode
from domain.game.dice import COLORS
from domain.game.position import Position
from domain.game.rules import Phase, RuleSet

Row: TypeAlias = list[int]

# 0 stands for no card.
CARD_NUMBERS: Final[Mapping[CardCode, int]] = {
    code: number for number, code in enumerate(CARDS, start=1) if code != OPUS_MAGNUM.code
}
SLOTS: Final = 5  # in a row of cards

# The columns: the four that `encode` begins with, the cards, and then a block for each seat.
DISPLAYED: Final = slice(4, 4 + 2 * SLOTS)  # the bottom row, then the top row
SEATS: Final = slice(DISPLAYED.stop, None)
DICE: Final = slice(0, len(COLORS))
POINTS, MARKER, PLAYS_AGAIN, ACCURACY, TURNS_JUDGED, SEAT_WIDTH = range(DICE.stop, DICE.stop + 6)


class Skill(NamedTuple):
    """How far a seat's accuracy has been above the usual one, and over how many turns."""

    accuracy: int = 0
    turns: int = 0


class Encoded(NamedTuple):
    """A row, and the seats of its blocks: those still playing, from the one on turn onwards."""

    row: Row
    seats: list[int]

    def with_dice(self, seat: int, dice: Pool) -> Row:
        """The row, if the seat owned these dice in place of its own."""
        start = SEATS.start + SEAT_WIDTH * self.seats.index(seat)
        return self.row[:start] + counts(dice) + self.row[start + DICE.stop :]


def encode(position: Position, skills: Sequence[Skill] = ()) -> Encoded:
    """Encodes a position in which the seat on turn has not rolled yet. `skills` are by seat."""
    last = position.opus_magnum_seat
    row = [
        position.rules is RuleSet.DESIGNER,
        position.phase is not Phase.PREPARING,
        last is not None,
        position.pile_size,
    ]
    for cards in (position.bottom_row, position.top_row):
        row += [CARD_NUMBERS[card] for card in cards] + [0] * (SLOTS - len(cards))
    seats, plays_again = [], True
    for number in (*range(position.mover, len(position.seats)), *range(position.mover)):
        plays_again &= number != last
        if number not in position.departed:
            seat = position.seats[number]
            marker = CARD_NUMBERS[seat.marker] if seat.marker else 0
            row += [*counts(pool_of(seat.dice)), seat.points, marker, plays_again]
            row += skills[number] if skills else Skill()
            seats.append(number)
    return Encoded(row, seats)
