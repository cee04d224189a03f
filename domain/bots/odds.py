"""The chance of fulfilling each displayed card in this turn."""

from domain.bots.probability.estimate import card_chance
from domain.bots.probability.exact import exact_chance
from domain.bots.probability.goals import goals_for
from domain.bots.probability.pool import pool_of
from domain.bots.probability.roll_plan import Plan, RollPlanner, Stakes
from domain.game.cards import CARDS, CardCode
from domain.game.position import Position
from domain.game.rules import Phase
from domain.value import Value


class CardOdds(Value, frozen=True):
    """The chance of fulfilling one card, and whether it is exact or an estimate."""

    card: CardCode
    chance: float
    exact: bool


def card_odds(position: Position) -> list[CardOdds]:
    """The active seat's chance to fulfil each card, if it plays for that card alone.

    The bottom row comes first. Whether the card could then be claimed makes no difference.
    """
    if position.active_seat is None:
        return []
    return [_odds(position, card) for card in position.displayed]


def estimated_chance(position: Position, card: CardCode) -> float:
    """The estimated chance of the card, for a seat that is still to roll or is rolling."""
    if not position.has_rolled:
        return card_chance(card, pool_of(position.player.dice), position.rules)
    return min(plan_for(position, card).worth, 1.0)


def plan_for(position: Position, card: CardCode) -> Plan:
    """The best plan for fulfilling the card, for a seat that has rolled. Estimates assume it."""
    goals = goals_for(card, position.player.tray)
    return RollPlanner(position).best((goal, Stakes()) for goal in goals)


def _odds(position: Position, card: CardCode) -> CardOdds:
    if position.phase not in (Phase.PREPARING, Phase.ROLLING):
        return CardOdds(card, float(CARDS[card].is_fulfilled_by(position.player.tray)), exact=True)
    if (chance := exact_chance(position, card)) is not None:
        return CardOdds(card, chance, exact=True)
    return CardOdds(card, estimated_chance(position, card), exact=False)
