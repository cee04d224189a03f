"""STRONG's choices among cards: what to mark, remove, claim and promote."""

from statistics import fmean
from typing import Final

from domain.bots import basics
from domain.bots.probability.estimate import card_chance
from domain.bots.probability.pool import pool_of
from domain.bots.strong.dice import best_five
from domain.bots.strong.outlook import Outlook, cards_ahead, combined_worth, lead, opponents, threat
from domain.game import moves
from domain.game.cards import CardCode
from domain.game.position import Position

_PROTECTION: Final = 0.5  # a card saved for oneself, next to one kept from an opponent
_TOP_ROW: Final = 0.1  # a card that is yet to be promoted, next to one that can be claimed
_SAFE_LEAD: Final = 4  # points; from here on, a shorter game is a better one
_HURRY: Final = 0.03  # for each point beyond that
_HOPELESS: Final = -8  # a lead with which winning the Opus Magnum would only end a lost game
_OPUS_SWING: Final = 8  # points between winning the Opus Magnum and leaving it to the others
_OPUS_ANYWAY: Final = 0.3  # the chance of winning it without emptying the pile now


def prepare(position: Position) -> moves.TurnMove:
    """The best move of the preparing phase: marking a card, removing one, or just rolling."""
    marker, markers = position.player.marker, _marker_worths(position)
    staying = markers.pop(marker, 0.0) if marker else 0.0
    options: dict[moves.TurnMove, float] = {moves.Roll(): staying}
    options.update((moves.Mark(card), worth) for card, worth in markers.items())
    options.update((moves.Remove(c), staying + worth) for c, worth in _removals(position).items())
    return max(options, key=options.__getitem__)


def claim(position: Position) -> moves.Claim | None:
    """The claim of the fulfilled card with the most points, or None if none is fulfilled.

    Of equal cards, it takes the one that an opponent would otherwise be likeliest to get.
    """
    card = max(
        basics.fulfilled(position),
        key=lambda c: (basics.points(c), c != position.player.marker, threat(position, c)),
        default=None,
    )
    if card is None:
        return None
    return moves.Claim(card, promotion(position, card) if position.pile_size else None)


def promotion(position: Position, claimed: CardCode) -> CardCode:
    """The top-row card whose promotion favours the active seat most over its opponents."""
    row = [card for card in position.bottom_row if card != claimed]
    five = best_five(Outlook.of_mover(position, row), pool_of(position.player.dice))

    def advantage(promoted: CardCode) -> float:
        cards = [*row, promoted]
        theirs = fmean(
            Outlook(position, basics.unprotected_for(position, seat, cards)).worth(pool)
            for seat, pool in opponents(position).items()
        )
        return Outlook.of_mover(position, cards).worth(five) - theirs

    return max(position.top_row, key=advantage)


def _marker_worths(position: Position) -> dict[CardCode, float]:
    """What the marker would be worth on each card.

    A marker keeps a card from the opponents, and saves it for a later turn.
    """
    pool = pool_of(position.player.dice)
    cards = basics.unprotected_for(position, position.mover, cards_ahead(position))
    theirs = [
        Outlook(position, [c for c in cards_ahead(position) if c in cards or c == marker]).gains(
            dice
        )
        for seat, dice in opponents(position).items()
        for marker in [position.seats[seat].marker]
    ]
    worths = {}
    for card, gain in Outlook(position, cards).gains(pool).items():
        denied = fmean(
            combined_worth(gains.values())
            - combined_worth(g for other, g in gains.items() if other != card)
            for gains in theirs
        )
        saved = _PROTECTION * gain * threat(position, card)
        # On a card that is claimed this very turn, a marker is wasted.
        at_once = card_chance(card, pool, position.rules) if card in position.bottom_row else 0.0
        worths[card] = (denied + saved) * (1 - at_once / 2)
    return worths


def _removals(position: Position) -> dict[CardCode, float]:
    """What removing each unmarked top-row card would be worth."""
    if not position.pile_size:
        return {}
    outlook = Outlook(position, (c for c in position.top_row if position.marked_by(c) is None))
    theirs = [outlook.gains(pool) for pool in opponents(position).values()]
    shortening = _worth_of_a_smaller_pile(position)
    return {
        card: shortening + _TOP_ROW * (fmean(gains[card] for gains in theirs) - mine)
        for card, mine in outlook.gains(pool_of(position.player.dice)).items()
    }


def _worth_of_a_smaller_pile(position: Position) -> float:
    """What one card fewer in the pile is worth to the active seat.

    A shorter game favours the leader, and an empty pile whoever claims next.
    """
    if position.pile_size > 1 or lead(position) <= _HOPELESS:
        return _HURRY * (lead(position) - _SAFE_LEAD)
    pool = pool_of(position.player.dice)
    chances = [card_chance(card, pool, position.rules) for card in basics.claimable(position)]
    return _OPUS_SWING * (max(chances, default=0.0) - _OPUS_ANYWAY)
