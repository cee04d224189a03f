"""Each displayed card's chance this turn."""

from domain.bots.estimate import card_chance
from domain.bots.goals import MET, goals_for
from domain.bots.pool import pool_of
from domain.bots.roll_plan import RollPlanner, Stakes
from domain.game.cards import CardCode
from domain.game.position import Position
from domain.game.rules import Phase
from domain.value import Value


class CardOdds(Value, frozen=True):
    card: CardCode
    chance: float
    exact: bool


def card_odds(position: Position) -> list[CardOdds]:
    """The active seat's chance to fulfil each card, if it plays for that card alone."""
    if position.active_seat is None:
        return []
    return [_odds(position, card) for card in position.displayed]


def _odds(position: Position, card: CardCode) -> CardOdds:
    goals = goals_for(card, position.player.tray)
    if MET in goals or position.phase not in (Phase.PREPARING, Phase.ROLLING):
        return CardOdds(card, float(MET in goals), exact=True)
    if not position.has_rolled:
        chance = card_chance(card, pool_of(position.player.dice), position.rules)
    else:
        planner = RollPlanner(position)
        chance = max(planner.plan(goal, Stakes()).worth for goal in goals)
    return CardOdds(card, chance, exact=False)
