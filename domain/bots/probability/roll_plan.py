"""Planning what to do with the rolled dice before the next roll, in pursuit of one goal."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Final, NamedTuple

from domain.bots.basics import roll_on, stop_rolling
from domain.bots.probability.estimate import goal_chance
from domain.bots.probability.goals import MET, Goal
from domain.bots.probability.pool import ONE, Pool, count
from domain.bots.probability.suitability import SIDES, SWAP_TARGETS, usefulness, wanted_colors
from domain.game import moves
from domain.game.dice import NUMBER_ON, Color, DieCode, DieStatus, Face, in_dice_order
from domain.game.position import Position
from domain.game.rules import RuleSet

# The chance that a die still in the hand ends in the tray showing trade, or gets to swap.
_LATER_TRADE: Final = {Color.GREEN: 0.5, Color.PURPLE: 0.2}
_LATER_SWAP: Final = 0.4
# In a larger hand, the dice that help are kept without weighing each. This bounds the work.
_MOST_DICE_TO_WEIGH: Final = 9
_HIGH_NUMBER: Final = 5
_NOTICEABLE: Final = 1e-9


@dataclass(frozen=True, eq=False, slots=True)
class Stakes:
    """What the goal, a trade and a swap are each worth. By default, only the goal counts."""

    goal: float = 1.0
    trade_if_met: float = 0.0
    trade_if_missed: float = 0.0
    # For a colour that shows swap: what each new colour would gain in the turns ahead.
    swaps: Mapping[Color, Mapping[Color, float]] = field(default_factory=dict)


class Plan(NamedTuple):
    """The moves to make, in order. With none left, it is time to roll."""

    goal: Goal
    stakes: Stakes
    worth: float
    steps: tuple[moves.TurnMove, ...]
    ends: tuple[tuple["_Draft", float], ...]  # where it can lead, and how likely that is

    def first_move(self, position: Position) -> moves.TurnMove:
        """The move to make next. Keeps that follow each other become one move."""
        dice: list[DieCode] = []
        for step in self.steps:
            if not isinstance(step, moves.Keep):
                return moves.Keep(in_dice_order(dice)) if dice else step
            dice += step.dice
        return moves.Keep(in_dice_order(dice)) if dice else roll_on(position)


class _Held(NamedTuple):
    """A die in the hand, as the planner sees it."""

    code: DieCode
    color: Color
    face: Face | None  # None if it shows nothing that can be used
    share: Pool  # what it adds to the next roll: itself, or nothing


class _Draft(NamedTuple):
    """A plan in the making: the steps so far, and the goal and the hand that they leave."""

    goal: Goal
    hand: tuple[_Held, ...]
    pool: Pool
    may_roll: bool
    trades: int = 0
    swaps: tuple[tuple[Color, Color], ...] = ()  # the old colour and the new
    steps: tuple[moves.TurnMove, ...] = ()


class RollPlanner:
    """Finds the best moves before the active seat's next roll."""

    def __init__(self, position: Position) -> None:
        self._rules = position.rules
        self._swaps_join = position.rules is RuleSet.DESIGNER
        self._swap_targets = [color for color in SWAP_TARGETS if position.supply.count(color)]
        self._trades = position.player.tray.count(Face.TRADE)
        self._may_roll = position.has_earned_roll
        hand = []
        for die in position.player.hand:
            sits_out = not (die.face or self._swaps_join) and position.has_rolled
            share = 0 if sits_out or die.face is Face.SKULL else ONE[die.color]
            hand.append(_Held(die.code, die.color, die.face, share))
        self._hand = tuple(hand)
        self._rerolls = [
            die.code
            for die in position.player.hand
            if die.face is Face.REROLL and die.status is DieStatus.ACTIVE
        ]

    def best(self, aims: Iterable[tuple[Goal, Stakes]], *, with_rerolls: bool = True) -> Plan:
        """The best plan for any of the aims. Rerolls are looked into only for the winning one.

        The seat must have rolled.
        """
        plans = (self._climb(goal, self._hand, stakes) for goal, stakes in aims)
        plan = max(plans, key=lambda plan: plan.worth)
        return self._with_reroll(plan) if with_rerolls and self._rerolls else plan

    def rolling_now(self, aims: Iterable[tuple[Goal, Stakes]]) -> Plan:
        """The plan to roll at once, for the best of the aims."""
        pool = sum([die.share for die in self._hand])
        drafts = [(_Draft(goal, self._hand, pool, True, self._trades), s) for goal, s in aims]
        plans = (_plan(draft.goal, s, self._worth(draft, s), draft) for draft, s in drafts)
        return max(plans, key=lambda plan: plan.worth)

    def worth_for(self, plan: Plan, stakes: Stakes) -> float:
        """What a plan is worth for other stakes than those that it was made for."""
        return sum([self._worth(draft, stakes) * chance for draft, chance in plan.ends])

    def _with_reroll(self, best: Plan) -> Plan:
        """The plan, or a reroll if that is worth more on average."""
        goal, stakes = best.goal, best.stakes
        merit = usefulness(goal)
        targets = [die for die in _distinct(self._hand) if goal.total or die.face not in goal.after]
        targets.sort(key=lambda die: (die.face is not Face.REROLL, -merit[die.color]))
        for target in targets[: 2 if len(self._hand) > _MOST_DICE_TO_WEIGH else None]:
            others = tuple([die for die in self._hand if die is not target])
            worth, ends = 0.0, []
            sides = SIDES[target.color]
            for face in dict.fromkeys(sides):
                share = 0 if face is Face.SKULL else ONE[target.color]
                thrown = _Held(target.code, target.color, face, share)
                then = self._climb(goal, (*others, thrown), stakes)
                worth += then.worth * sides.count(face) / 6
                ends += [(draft, sides.count(face) / 6) for draft, _ in then.ends]
            if worth > best.worth + _NOTICEABLE:
                actor = target.code if target.code in self._rerolls else self._rerolls[0]
                best = Plan(goal, stakes, worth, (moves.Reroll(actor, target.code),), tuple(ends))
        return best

    def _climb(self, goal: Goal, hand: tuple[_Held, ...], stakes: Stakes) -> Plan:
        """A greedy plan: takes the best step until none is left, and cuts where worth peaked."""
        # A skull is as good as kept, since the next roll has to wait for that.
        may_roll = self._may_roll or any(die.face is Face.SKULL for die in hand)
        draft = _Draft(goal, hand, sum([die.share for die in hand]), may_roll, self._trades)
        if len(hand) > _MOST_DICE_TO_WEIGH:
            draft = _keep_what_helps(draft)
        best, most = draft, self._worth(draft, stakes) if draft.may_roll else -math.inf
        while True:
            if not draft.may_roll:
                for stop in self._sacrifices(draft):
                    if (worth := self._worth(stop, stakes)) > most + _NOTICEABLE:
                        best, most = stop, worth
            steps = [(self._worth(step, stakes), step) for step in self._steps(draft, stakes)]
            if not steps:
                return _plan(goal, stakes, most, best)
            worth, draft = max(steps, key=lambda step: step[0])
            if (draft.may_roll or not draft.pool) and worth > most + _NOTICEABLE:
                best, most = draft, worth

    def _worth(self, draft: _Draft, stakes: Stakes) -> float:
        chance = goal_chance(draft.goal, draft.pool, self._rules)
        worth = chance * stakes.goal
        for old, new in draft.swaps:
            worth += stakes.swaps.get(old, {}).get(new, 0.0)
        if trade := chance * stakes.trade_if_met + (1 - chance) * stakes.trade_if_missed:
            worth += trade * draft.trades
            for color, later in _LATER_TRADE.items():
                worth += trade * later * count(draft.pool, color)
        if gains := stakes.swaps.get(Color.WHITE):
            worth += _LATER_SWAP * max(0.0, *gains.values()) * count(draft.pool, Color.WHITE)
        return worth

    def _sacrifices(self, draft: _Draft) -> Iterator[_Draft]:
        """The drafts that keep a useless die, only to earn the next roll."""
        for die in _distinct(draft.hand):
            if die.face and die.face not in draft.goal.after:
                yield _keep(draft, die)

    def _steps(self, draft: _Draft, stakes: Stakes) -> Iterator[_Draft]:
        distinct = _distinct(draft.hand)
        for die in distinct:
            if die.face in draft.goal.after or (die.face is Face.TRADE and stakes.trade_if_missed):
                yield _keep(draft, die)
            elif die.face is Face.ADJUST:
                yield from _adjusts(draft, die, distinct, stakes)
            elif die.face is Face.SWAP:
                yield from self._swaps(draft, die, stakes)

    def _swaps(self, draft: _Draft, die: _Held, stakes: Stakes) -> Iterator[_Draft]:
        gains = stakes.swaps.get(die.color, {})
        colors = [max(gains, key=gains.__getitem__)] if gains else []
        adjuster = next((other for other in draft.hand if other.face is Face.ADJUST), None)
        if draft.goal is not MET and (self._swaps_join or adjuster):
            wanted = wanted_colors(draft.goal, draft.pool - die.share)
            colors += [color for color in wanted if color in self._swap_targets][:2]
        for color in dict.fromkeys(colors):
            # The new die's code is never played: the plan is made afresh after the swap.
            new = _Held(die.code, color, None, ONE[color] if self._swaps_join else 0)
            swapped = _Draft(
                draft.goal,
                (*_without(draft.hand, die), new),
                draft.pool - die.share + new.share,
                draft.may_roll or self._swaps_join,
                draft.trades,
                (*draft.swaps, (die.color, color)),
                (*draft.steps, moves.Swap(die.code, color)),
            )
            yield swapped
            if adjuster:
                yield from _adjusts(swapped, adjuster, [new], stakes)


def next_move(position: Position, aims: Sequence[tuple[Goal, Stakes]]) -> moves.TurnMove:
    """The first move of the best plan. The first aim is to play for dice alone."""
    plan = RollPlanner(position).best(aims)
    if plan.goal is MET and not _can_win_dice(position, aims[0][1]):
        return stop_rolling(position)
    return plan.first_move(position)


def _can_win_dice(position: Position, stakes: Stakes) -> bool:
    """Whether rolling on could still bring a trade or a useful swap."""
    return any(
        (stakes.trade_if_missed and Face.TRADE in SIDES[die.color])
        or any(gain > 0 for gain in stakes.swaps.get(die.color, {}).values())
        for die in position.dice_to_throw
    )


def _plan(goal: Goal, stakes: Stakes, worth: float, draft: _Draft) -> Plan:
    return Plan(goal, stakes, worth, draft.steps, ((draft, 1.0),))


def _keep(draft: _Draft, die: _Held) -> _Draft:
    return _Draft(
        draft.goal.after.get(die.face, draft.goal) if die.face else draft.goal,
        _without(draft.hand, die),
        draft.pool - die.share,
        True,
        draft.trades + (die.face is Face.TRADE),
        draft.swaps,
        (*draft.steps, moves.Keep((die.code,))),
    )


def _keep_what_helps(draft: _Draft) -> _Draft:
    merit = usefulness(draft.goal)
    for die in sorted(draft.hand, key=lambda die: merit[die.color]):
        if die.face is None or die.face not in draft.goal.after:
            continue
        if draft.goal.faces or NUMBER_ON[die.face] >= _HIGH_NUMBER:
            draft = _keep(draft, die)
    return draft


def _adjusts(draft: _Draft, actor: _Held, targets: list[_Held], stakes: Stakes) -> Iterator[_Draft]:
    """The drafts that turn a target to a side worth keeping, and keep it."""
    for target in targets:
        sides = [side for side in dict.fromkeys(SIDES[target.color]) if side in draft.goal.after]
        if draft.goal.total:
            sides = [max(sides)]
        if stakes.trade_if_missed and Face.TRADE in SIDES[target.color]:
            sides.append(Face.TRADE)
        for side in sides:
            if side is target.face or (target is actor and side not in NUMBER_ON):
                continue
            yield _Draft(
                draft.goal.after.get(side, draft.goal),
                _without(_without(draft.hand, actor), target),
                draft.pool - actor.share - (0 if target is actor else target.share),
                True,
                draft.trades + (side is Face.TRADE),
                draft.swaps,
                (*draft.steps, moves.Adjust(actor.code, target.code, side)),
            )


def _without(hand: tuple[_Held, ...], die: _Held) -> tuple[_Held, ...]:
    return tuple([other for other in hand if other is not die])


def _distinct(hand: tuple[_Held, ...]) -> list[_Held]:
    """One die of each colour and face."""
    return list({(die.color, die.face): die for die in hand}.values())
