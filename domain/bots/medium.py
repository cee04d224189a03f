"""MEDIUM: goes for the card that looks nearest, by rules of thumb, and computes no chances.

It uses every kind of move that helps it directly, and takes no notice of its opponents.
"""

from collections.abc import Iterable, Sequence
from typing import Final

from domain.bots import basics
from domain.bots.probability.goals import MET, Goal, goals_for
from domain.bots.probability.pool import ONE, Pool, pool_of
from domain.bots.probability.suitability import SIDES, is_within_reach, usefulness, wanted_colors
from domain.game import moves
from domain.game.cards import CardCode
from domain.game.dice import NUMBER_ON, Color, Die, DieStatus, Face, in_dice_order
from domain.game.legality import objection
from domain.game.position import Position
from domain.game.rules import DICE_AFTER_A_CLAIM, Phase, RuleSet

_OUT_OF_REACH: Final = 5.0  # the effort of a face that no die has, or of a die too few


def choose(position: Position) -> moves.TurnMove:
    match position.phase:
        case Phase.PREPARING:
            card = _favourite(position, basics.claimable(position))
            return moves.Mark(card) if card and position.marked_by(card) is None else moves.Roll()
        case Phase.ROLLING:
            return _roll(position) if position.has_rolled else moves.Roll()
        case Phase.CLAIMING:
            return _claim(position)
        case Phase.REDUCING:
            return _reduce(position)
        case _:
            return _trade(position) or _exchange(position) or basics.end_turn(position)


def _effort(goal: Goal, dice: Sequence[Die], rules: RuleSet) -> float:
    """Roughly how many rolls these dice need to meet the goal.

    A die that can swap into the roll counts as already swapped.
    """
    colors = [die.color for die in dice]
    if rules is RuleSet.DESIGNER:
        for place, color in enumerate(colors):
            if Face.SWAP in SIDES[color]:
                colors[place] = wanted_colors(goal, sum(ONE[c] for c in colors) - ONE[color])[0]
    if goal.total:
        average = sum(usefulness(goal)[color] for color in colors)
        highest = sum(max(NUMBER_ON.get(side, 0) for side in SIDES[color]) for color in colors)
        return (goal.total / (average or 1)) ** 3 * 2 + _OUT_OF_REACH * (highest < goal.total)
    effort = _OUT_OF_REACH * (sum(usefulness(goal)[c] > 0 for c in colors) < goal.dice_needed)
    for face in goal.after:
        sides = [SIDES[color].count(face) for color in colors if face in SIDES[color]]
        needed = goal.faces.count(face)
        effort += needed * 6 / (sum(sides) + 1) + _OUT_OF_REACH * max(needed - len(sides), 0)
    return effort


def _nearest(card: CardCode, position: Position) -> tuple[float, Goal]:
    """The card's easiest goal with all of the player's dice, as (effort, goal)."""
    dice, rules = position.player.dice, position.rules
    return min(((_effort(goal, dice, rules), goal) for goal in goals_for(card)), key=lambda e: e[0])


def _favourite(position: Position, cards: Iterable[CardCode]) -> CardCode | None:
    """The card that gives the most points for the effort, with all of the player's dice."""
    return max(cards, key=lambda c: basics.points(c) / _nearest(c, position)[0], default=None)


def _next_goal(position: Position) -> Goal:
    card = _favourite(position, basics.claimable(position))
    return _nearest(card, position)[1] if card else MET


def _best_color(position: Position, pool: Pool, besides: Color | None = None) -> Color | None:
    room = basics.colors_with_room(position)
    wanted = wanted_colors(_next_goal(position), pool)
    return next((color for color in wanted if color in room and color is not besides), None)


def _roll(position: Position) -> moves.TurnMove:
    if basics.fulfilled(position):
        return basics.stop_rolling(position)
    goal, hits = _target(position)
    if hits:
        return basics.keep(hits)
    if action := _action(position, goal):
        return action
    hand = position.player.hand
    if objection(position, moves.Roll()) is None or any(die.face is Face.SKULL for die in hand):
        return basics.roll_on(position)
    showing = [die for die in hand if die.face]
    merit = usefulness(goal)
    if goal.total:
        return basics.keep([max(showing, key=lambda d: _number(d) - merit[d.color])])
    return basics.keep([min(showing, key=lambda d: (merit[d.color], d.face is not Face.TRADE))])


def _target(position: Position) -> tuple[Goal, list[Die]]:
    """The goal that is nearest once the dice that help it are kept, and those dice."""
    tray, hand = position.player.tray, position.dice_to_throw
    best: tuple[Goal, list[Die]] = MET, [die for die in hand if die.face is Face.TRADE]
    best_merit, swaps_join = 0.0, position.rules is RuleSet.DESIGNER
    for card in basics.claimable(position):
        for goal in goals_for(card, tray):
            if not is_within_reach(goal, pool_of(hand), with_swaps=swaps_join):
                continue
            left, hits = _hits(goal, hand)
            effort = _effort(left, [die for die in hand if die not in hits], position.rules)
            merit = basics.points(card) / (effort + 0.01)
            if merit > best_merit:
                best, best_merit = (goal, hits), merit
    return best


def _hits(goal: Goal, hand: list[Die]) -> tuple[Goal, list[Die]]:
    """What is left of the goal after keeping the dice that help it, and those dice.

    Towards a total, only a die above its average is a hit, unless keeping all is enough.
    """
    if goal.total > sum(map(_number, hand)):
        hand = [die for die in hand if _number(die) > max(usefulness(goal)[die.color], 2)]
    hits = []
    for die in hand:
        if die.face and die.face in goal.after:
            goal = goal.after[die.face]
            hits.append(die)
    return goal, hits


def _action(position: Position, goal: Goal) -> moves.TurnMove | None:
    """A reroll, adjust or swap that is worth making, or None."""
    hand = position.player.hand
    merit = usefulness(goal)
    for die in hand:
        if die.status is not DieStatus.ACTIVE:
            continue
        if die.face is Face.REROLL:
            return moves.Reroll(die.code, max(hand, key=lambda d: merit[d.color]).code)
        if die.face is Face.ADJUST:
            for target in [die, *hand] if len(hand) > goal.dice_needed else [die]:
                if sides := [s for s in SIDES[target.color] if s in goal.after and s in NUMBER_ON]:
                    return moves.Adjust(die.code, target.code, max(sides))
        if die.face is Face.SWAP and (color := _swap_color(position, die, goal)):
            return moves.Swap(die.code, color)
    return None


def _swap_color(position: Position, die: Die, goal: Goal) -> Color | None:
    if position.rules is RuleSet.DESIGNER and goal is not MET:
        wanted = wanted_colors(goal, pool_of(position.player.hand) - ONE[die.color])
        return next((color for color in wanted if position.supply.count(color)), None)
    if usefulness(goal)[die.color] and len(position.dice_to_throw) <= goal.dice_needed + 1:
        return None
    return _best_color(position, pool_of(position.player.dice) - ONE[die.color])


def _claim(position: Position) -> moves.TurnMove:
    if cards := basics.fulfilled(position):
        promote = _favourite(position, position.top_row) if position.pile_size else None
        return moves.Claim(max(cards, key=basics.points), promote)
    color = _best_color(position, pool_of(position.player.dice))
    return moves.Bonus(color) if color else basics.any_bonus(position)


def _reduce(position: Position) -> moves.Return:
    merit = usefulness(_next_goal(position))
    may_trade = position.rules is RuleSet.DESIGNER
    dice = sorted(
        position.player.dice,
        key=lambda die: (may_trade and basics.shows_trade(die), merit[die.color]),
        reverse=True,
    )
    return moves.Return(in_dice_order(die.code for die in dice[DICE_AFTER_A_CLAIM:]))


def _trade(position: Position) -> moves.Trade | None:
    if die := basics.die_to_trade(position):
        pool = pool_of(position.player.dice) - ONE[die.color]
        first = _best_color(position, pool)
        if first and (second := _best_color(position, pool + ONE[first], besides=first)):
            return basics.trade(die, first, second)
    return None


def _exchange(position: Position) -> moves.Exchange | None:
    """Exchanges a die that is of no use for the next card, since a white one can swap."""
    if Color.WHITE not in basics.colors_with_room(position):
        return None
    merit = usefulness(_next_goal(position))
    useless = (d for d in position.player.dice if d.color is not Color.WHITE and not merit[d.color])
    return next((moves.Exchange(die.code) for die in useless), None)


def _number(die: Die) -> int:
    return NUMBER_ON.get(die.face, 0) if die.face else 0
