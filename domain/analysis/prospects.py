"""The lead that a seat can expect to gain in the rest of the game, once its turn has ended."""

from statistics import fmean
from typing import Final

from domain.bots import basics
from domain.bots.probability.estimate import card_chance
from domain.bots.probability.pool import Pool
from domain.bots.strong.outlook import Outlook, cards_ahead, combined_worth, opponents
from domain.game.position import Position

# These come from a regression of the final margin on each part of luck, in STRONG's and MEDIUM's
# matches against themselves. Any others would leave luck a mean of zero, but explain less.
_OWN_WORTH: Final = 0.45  # points of lead, for each that STRONG sees in the seat's dice
_RIVALS_WORTH: Final = 0.38
_LAST_TURN: Final = 0.75  # for each point that a rival's last turn seems to promise
_LEAVING_THE_PILE_AT: Final = {1: -1.6, 0: -5.0}  # the next seat has first try at the Opus Magnum


class Prospects:
    """Values the active seat's dice for the turns ahead, as if its turn ended now."""

    def __init__(self, position: Position) -> None:
        self.outlook = Outlook.of_mover(position, cards_ahead(position))
        self._plays_again = position.opus_magnum_seat is None
        rival = _rival if self._plays_again else _rival_in_the_last_round
        self._rest = -fmean(rival(position, *each) for each in opponents(position).items())
        if self._plays_again:
            self._rest += _LEAVING_THE_PILE_AT.get(position.pile_size, 0.0)

    def lead(self, pool: Pool) -> float:
        """The points that it can expect to gain on its average opponent, with these dice."""
        return self._rest + (_OWN_WORTH * self.outlook.worth(pool) if self._plays_again else 0.0)


def _rival(position: Position, seat: int, pool: Pool) -> float:
    cards = basics.unprotected_for(position, seat, cards_ahead(position))
    return _RIVALS_WORTH * Outlook(position, cards).worth(pool)


def _rival_in_the_last_round(position: Position, seat: int, pool: Pool) -> float:
    last, seats = position.opus_magnum_seat or 0, len(position.seats)
    if (seat - last) % seats < (position.mover - last) % seats:
        return 0.0  # it has had its last turn
    cards = basics.unprotected_for(position, seat, position.displayed)
    gains = (card_chance(card, pool, position.rules) * basics.points(card) for card in cards)
    return _LAST_TURN * combined_worth(gains)
