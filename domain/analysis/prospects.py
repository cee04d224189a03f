"""The lead that a seat can expect to gain in the rest of the game, once its turn has ended."""

import math
from statistics import fmean
from typing import Final

from domain.bots import basics
from domain.bots.probability.estimate import card_chance
from domain.bots.probability.pool import Pool
from domain.bots.strong.outlook import Outlook, cards_ahead, combined_worth, opponents
from domain.game.position import Position

# In points. They come from a regression of the final margin on each part of luck, in STRONG's and
# MEDIUM's matches against themselves. Any others would leave luck a mean of zero, but explain less.
_OWN_WORTH: Final = 0.35  # for each point that STRONG sees in the seat's dice
_RIVALS_WORTH: Final = 0.47
_RIVALS_LAST_TURN: Final = 0.78  # for each point that it seems to promise
_OPUS_IS_OPEN: Final = -1.9  # when the next claim wins it
_RIVAL_WINS_OPUS: Final = -3.6
_WINNING_OPUS: Final = 4.0
_RIVAL_OPENS_OPUS: Final = 1.9  # with a claim that empties the pile


class Prospects:
    """Values the active seat's dice for the turns ahead, as if its turn ended now.

    `with_removals` says that these players have been seen to remove cards. They are then taken to
    remove the pile's last card too, and so to have a try at the Opus Magnum a claim sooner.
    """

    def __init__(self, position: Position, *, with_removals: bool) -> None:
        self.outlook = Outlook.of_mover(position, cards_ahead(position))
        self._position = position
        self._plays_again = position.opus_magnum_seat is None
        self._for_a_claim = 0.0  # in its next turn, beyond the card
        rivals = opponents(position).items()
        rival = _rival if self._plays_again else _rival_in_the_last_round
        self._rest = -fmean(rival(position, *each) for each in rivals)
        if self._plays_again and position.pile_size <= 1:
            all_miss = math.prod(1 - _chance_to_claim(position, *each) for each in rivals)
            if with_removals or not position.pile_size:
                self._rest += _OPUS_IS_OPEN + _RIVAL_WINS_OPUS * (1 - all_miss)
                self._for_a_claim = _WINNING_OPUS * all_miss
            else:
                self._rest += _RIVAL_OPENS_OPUS * (1 - all_miss)

    def lead(self, pool: Pool) -> float:
        """The points that it can expect to gain on its average opponent, with these dice."""
        if not self._plays_again:
            return self._rest
        chance = self._for_a_claim and _chance_to_claim(self._position, self._position.mover, pool)
        return self._rest + _OWN_WORTH * self.outlook.worth(pool) + self._for_a_claim * chance


def _chance_to_claim(position: Position, seat: int, pool: Pool) -> float:
    cards = basics.unprotected_for(position, seat, position.bottom_row)
    return max((card_chance(card, pool, position.rules) for card in cards), default=0.0)


def _rival(position: Position, seat: int, pool: Pool) -> float:
    cards = basics.unprotected_for(position, seat, cards_ahead(position))
    return _RIVALS_WORTH * Outlook(position, cards).worth(pool)


def _rival_in_the_last_round(position: Position, seat: int, pool: Pool) -> float:
    last, seats = position.opus_magnum_seat or 0, len(position.seats)
    if (seat - last) % seats < (position.mover - last) % seats:
        return 0.0  # it has had its last turn
    cards = basics.unprotected_for(position, seat, position.displayed)
    gains = (card_chance(card, pool, position.rules) * basics.points(card) for card in cards)
    return _RIVALS_LAST_TURN * combined_worth(gains)
