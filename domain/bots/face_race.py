"""Estimating the chance to collect given faces.

A roll of many dice has too many outcomes to list. So it is treated as a race between single
events: a needed face, an adjust, a swap, a skull. One of them comes first, in proportion to its
sides, or the whole roll misses and a die has to be given up. That leaves a few branches per hand.
"""

from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Final

from domain.bots.goals import MET, Goal
from domain.bots.pool import COUNT_MASK, ONE, SHIFT, SPARE, Pool, count, mask_for, size
from domain.bots.suitability import SIDES, usefulness, wanted_colors
from domain.game.dice import COLORS, Color, Face
from domain.game.rules import RuleSet

# After an event, the rest of that roll is still to be seen, and then a whole roll more.
_ROLLS_AFTER_AN_EVENT = 1.6
# Past these, further dice count only as spares, and then not at all. This bounds the work.
_MOST_USEFUL_DICE: Final = 9
_MOST_DICE: Final = 14


@dataclass(frozen=True, slots=True)
class _Runner:
    """What one colour's sides mean for one goal. A hit is a count of sides, and what is left."""

    color: Color
    shift: int
    one: Pool
    hits: tuple[tuple[float, "_Race"], ...]
    hit_sides: float
    adjusts: float
    swaps: float
    skulls: float


@dataclass(frozen=True, eq=False, slots=True)
class _Race:
    goal: Goal
    runners: tuple[_Runner, ...]  # the least useful first
    mask: int


def chance_to_collect(goal: Goal, pool: Pool, rules: RuleSet) -> float:
    race = _race_for(goal, rules)
    if size(pool) > _MOST_USEFUL_DICE:
        pool = _trimmed(race, pool & race.mask)
    return _run(race, pool & race.mask)[0]


def _trimmed(race: _Race, pool: Pool) -> Pool:
    """Takes from the commonest and least useful colours, so that a rare one stays."""
    merit = usefulness(race.goal)
    colors = [runner.color for runner in race.runners]
    for _ in range(sum(count(pool, color) for color in colors) - _MOST_USEFUL_DICE):
        plenty = max(colors, key=lambda c: (count(pool, c) - 0.9) / (0.5 + merit[c]) ** 2)
        pool += SPARE - ONE[plenty]
    return pool - max(size(pool) - _MOST_DICE, 0) * SPARE


@cache
def _race_for(goal: Goal, rules: RuleSet) -> _Race:
    if goal is MET:
        return _Race(goal, (), mask_for(()))
    everyone = (_runner(color, goal, rules) for color in COLORS)
    runners = [each for each in everyone if each.hits or each.adjusts or each.swaps]
    runners.sort(key=lambda each: each.hit_sides + (each.adjusts + each.swaps) / 2)
    return _Race(goal, tuple(runners), mask_for(runner.color for runner in runners))


def _runner(color: Color, goal: Goal, rules: RuleSet) -> _Runner:
    sides = SIDES[color]
    weight = 6 / (6 - sides.count(Face.REROLL))  # a die that shows reroll throws itself again
    hits = tuple(
        (sides.count(face) * weight, _race_for(rest, rules))
        for face, rest in goal.after.items()
        if face in sides
    )
    return _Runner(
        color,
        SHIFT[color],
        ONE[color],
        hits,
        hit_sides=sum(sides for sides, _ in hits),
        adjusts=sides.count(Face.ADJUST) * weight,
        swaps=sides.count(Face.SWAP) * weight if rules is RuleSet.DESIGNER else 0,
        skulls=0 if Face.SKULL in goal.after else sides.count(Face.SKULL) * weight,
    )


@lru_cache(maxsize=150_000)
def _run(race: _Race, pool: Pool) -> tuple[float, float]:
    """The chance before a roll, and the chance just after an event within one."""
    if race.goal is MET:
        return 1.0, 1.0
    dice = size(pool)
    present = [(each, n) for each in race.runners if (n := pool >> each.shift & COUNT_MASK)]
    useful = sum([n for _, n in present])
    if useful < race.goal.dice_needed:
        return 0.0, 0.0

    on_a_miss = 0.0
    if dice > race.goal.dice_needed:
        on_a_miss = _run(race, pool - (SPARE if dice > useful else present[0][0].one))[0]

    sides = gain = 0.0  # of all events: their sides, and their sides times the chance after them
    miss = 1.0
    actions = []
    for runner, n in present:
        rest = pool - runner.one
        for hit_sides, left in runner.hits:
            gain += n * hit_sides * _run(left, rest & left.mask)[1]
        if runner.skulls:
            gain += n * runner.skulls * _run(race, rest)[1]
        quiet = 6 - runner.hit_sides - runner.skulls
        sides += n * (6 - quiet)
        miss *= (quiet / 6) ** n
        if runner.adjusts:
            actions.append((_after_adjusting(runner, rest, present), runner.adjusts, quiet, n))
        if runner.swaps:
            swapped = rest + ONE[wanted_colors(race.goal, rest)[0]]
            actions.append((_run(race, swapped & race.mask)[1], runner.swaps, quiet, n))

    # An action is an event if it beats going on without it. Otherwise it may still soften a miss.
    for chance, action_sides, quiet, n in actions:
        absent = max(1 - action_sides / quiet, 0.0) ** n
        if chance > (1 - miss) * gain / (sides or 1) + miss * on_a_miss:
            sides += n * action_sides
            gain += n * action_sides * chance
            miss *= absent
        elif chance > on_a_miss:
            on_a_miss += (1 - absent) * (chance - on_a_miss)

    on_an_event = gain / (sides or 1)
    loss = on_an_event - on_a_miss
    return on_an_event - miss * loss, on_an_event - miss**_ROLLS_AFTER_AN_EVENT * loss


def _after_adjusting(actor: _Runner, rest: Pool, present: list[tuple[_Runner, int]]) -> float:
    """The best of turning itself, or the least useful die that has it, to each needed face."""
    pools = {left: rest for _, left in actor.hits}
    for target, _ in present:
        if target is not actor:
            for _, left in target.hits:
                pools.setdefault(left, rest - target.one)
    return max([_run(left, pool & left.mask)[1] for left, pool in pools.items()], default=0.0)
