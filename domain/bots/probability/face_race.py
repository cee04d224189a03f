"""Estimating the chance to collect given faces.

A roll of many dice has too many outcomes to list. So it is treated as a race between single
events: a needed face, an adjust, a swap, a skull. One of them comes first, in proportion to its
sides, or the whole roll misses and a die has to be given up. That leaves a few branches per hand.
"""

from dataclasses import dataclass
from functools import cache
from typing import ClassVar, Final, TypeAlias

from domain.bots.probability.goals import MET, Goal
from domain.bots.probability.pool import COUNT_MASK, ONE, SHIFT, SPARE, Pool, count, mask_for, size
from domain.bots.probability.suitability import SIDES, SWAP_TARGETS, usefulness
from domain.game.dice import COLORS, Color, Face
from domain.game.rules import RuleSet

# After an event, the rest of that roll is still to be seen, and then a whole roll more.
_ROLLS_AFTER_AN_EVENT: Final = 1.5
# Past these, further dice count only as spares, and then not at all. This bounds the work, which
# swaps multiply under DESIGNER.
_MOST_USEFUL_DICE: Final = {RuleSet.STANDARD: 9, RuleSet.DESIGNER: 8}
_MOST_DICE: Final = {RuleSet.STANDARD: 13, RuleSet.DESIGNER: 11}


@dataclass(frozen=True, slots=True)
class _Runner:
    """What one colour's six sides mean for one goal."""

    color: Color
    shift: int
    one: Pool
    hits: dict[int, float]  # the sides that show a needed face, by its place in `_Race.needs`
    adjusts: float
    swaps: float
    skulls: float


@dataclass(frozen=True, slots=True)
class _Need:
    """A face that a goal needs: how often, the race that follows a hit, and the best die for it."""

    times: int
    then: "_Race"
    best_die: Pool


class _Race(dict[Pool, tuple[float, float]]):
    """A goal, prepared for estimating: the faces that it needs and the colours that can help.

    It maps a pool to the chance of meeting the goal: before a roll, and just after an event within
    one. Most of a bot's time goes here, and a dict finds a known chance without a call.
    """

    __slots__ = ("goal", "mask", "needs", "runners")

    most_remembered: ClassVar[int] = 200_000  # by all races together
    _remembering: ClassVar[list["_Race"]] = []  # a race for each chance that it holds

    def __init__(self, goal: Goal, needs: tuple[_Need, ...], runners: list[_Runner]) -> None:
        self.goal = goal
        self.needs = needs
        self.runners = runners  # the least useful first
        self.mask = mask_for(runner.color for runner in runners)

    def __missing__(self, pool: Pool) -> tuple[float, float]:
        self[pool] = chances = _run(self, pool)
        self._remembering.append(self)
        if len(self._remembering) > self.most_remembered:
            for race in self._remembering:
                race.clear()
            self._remembering.clear()
        return chances


# The chance after it, its sides on each die, how many dice have them, and their colour's shift.
_Event: TypeAlias = tuple[float, float, int, int]


def remember(chances: int) -> None:
    """Sets how many chances this process keeps. Each takes about 200 bytes."""
    _Race.most_remembered = chances


def chance_to_collect(goal: Goal, pool: Pool, rules: RuleSet) -> float:
    """The estimated chance that these dice collect all of the goal's faces."""
    race = _race_for(goal, rules)
    if size(pool) > _MOST_USEFUL_DICE[rules]:
        pool = _trimmed(race, pool & race.mask, rules)
    return race[pool & race.mask][0]


def _trimmed(race: _Race, pool: Pool, rules: RuleSet) -> Pool:
    """The pool cut down to the limits. Dice whose faces the others have most of become spares."""

    def merit(runner: _Runner) -> float:
        own = sum([sides * shortages[place] for place, sides in runner.hits.items()])
        return own + runner.swaps * max(shortages)

    useful = sum(count(pool, each.color) for each in race.runners)
    for _ in range(useful - _MOST_USEFUL_DICE[rules]):
        present = [(each, dice) for each in race.runners if (dice := count(pool, each.color))]
        shortages = [
            (need.times / (0.5 + sum([each.hits.get(place, 0) * n for each, n in present]))) ** 2
            for place, need in enumerate(race.needs)
        ]
        pool += SPARE - min((each for each, _ in present), key=merit).one
    return pool - max(size(pool) - _MOST_DICE[rules], 0) * SPARE


@cache
def _race_for(goal: Goal, rules: RuleSet) -> _Race:
    if goal is MET:
        return _Race(goal, (), [])
    needs = tuple(
        _Need(goal.faces.count(face), _race_for(left, rules), ONE[_best_color(face, goal)])
        for face, left in goal.after.items()
    )
    everyone = (_runner(color, goal, rules) for color in COLORS)
    runners = [each for each in everyone if each.hits or each.adjusts or each.swaps]
    runners.sort(key=lambda each: sum(each.hits.values()) + (each.adjusts + each.swaps) / 2)
    return _Race(goal, needs, runners)


def _best_color(face: Face, goal: Goal) -> Color:
    return max(SWAP_TARGETS, key=lambda color: (SIDES[color].count(face), usefulness(goal)[color]))


def _runner(color: Color, goal: Goal, rules: RuleSet) -> _Runner:
    sides = SIDES[color]
    weight = 6 / (6 - sides.count(Face.REROLL))  # a die that shows reroll throws itself again
    return _Runner(
        color,
        SHIFT[color],
        ONE[color],
        hits={n: sides.count(face) * weight for n, face in enumerate(goal.after) if face in sides},
        adjusts=sides.count(Face.ADJUST) * weight,
        swaps=sides.count(Face.SWAP) * weight if rules is RuleSet.DESIGNER else 0,
        skulls=0 if Face.SKULL in goal.after else sides.count(Face.SKULL) * weight,
    )


def _run(race: _Race, pool: Pool) -> tuple[float, float]:
    if race.goal is MET:
        return 1.0, 1.0
    present = []
    useful = can_swap = 0
    sides_for = [0.5] * len(race.needs)
    dice_for = [0] * len(race.needs)
    for runner in race.runners:
        if dice := pool >> runner.shift & COUNT_MASK:
            present.append((runner, dice))
            useful += dice
            can_swap += dice if runner.swaps else 0
            for place, sides in runner.hits.items():
                sides_for[place] += dice * sides
                dice_for[place] += 0 if runner.swaps else dice
    if useful < race.goal.dice_needed:
        return 0.0, 0.0
    scarcest, shortage = 0, 0.0
    for place, need in enumerate(race.needs):
        if dice_for[place] + can_swap < need.times:
            return 0.0, 0.0
        if need.times / sides_for[place] > shortage:
            scarcest, shortage = place, need.times / sides_for[place]

    on_a_miss = 0.0
    if (dice := size(pool)) > race.goal.dice_needed:
        on_a_miss = race[pool - (SPARE if dice > useful else present[0][0].one)][0]
    return _outcome(*_events(race, pool, present, scarcest), on_a_miss)


def _events(
    race: _Race, pool: Pool, present: list[tuple[_Runner, int]], scarcest: int
) -> tuple[list[_Event], list[_Event]]:
    """The events that a roll can bring: skulls, which cannot be refused, and offers, which can.

    Swaps and adjusts are used for the scarcest face.
    """
    skulls, offers = [], []
    for runner, dice in present:
        rest, shift = pool - runner.one, runner.shift
        best_hit = 0.0
        for place, sides in runner.hits.items():
            then = race.needs[place].then
            chance = then[rest & then.mask][1]
            offers.append((chance, sides, dice, shift))
            if chance > best_hit:
                best_hit = chance
        if runner.skulls:
            skulls.append((race[rest][1], runner.skulls, dice, shift))
        if runner.swaps:
            swapped = rest + race.needs[scarcest].best_die
            offers.append((race[swapped][1], runner.swaps, dice, shift))
        if runner.adjusts:
            if Face.SKULL in race.goal.after:  # a die can adjust itself only to a number
                best_hit = 0.0
            then = race.needs[scarcest].then
            for target, _ in present:
                if scarcest in target.hits and target is not runner:
                    best_hit = max(best_hit, then[(rest - target.one) & then.mask][1])
                    break
            offers.append((best_hit, runner.adjusts, dice, shift))
    return skulls, offers


def _outcome(skulls: list[_Event], offers: list[_Event], on_a_miss: float) -> tuple[float, float]:
    """Combines the events into the two chances that `_run` returns.

    The best offers are taken whenever they show, and the rest only in place of a miss. Every place
    for the line between them is tried.
    """
    offers.sort(reverse=True)
    quiet_sides: dict[int, float] = {}
    all_sides = gain = 0.0
    miss = 1.0
    lines = [(0.0, miss, 0.0, 1.0)]
    for chance, sides, dice, shift in skulls + offers:
        quiet = quiet_sides.get(shift, 6.0)
        quiet_sides[shift] = quiet - sides
        absent = (1 - sides / quiet) ** dice if sides < quiet else 0.0
        all_sides += dice * sides
        gain += dice * sides * chance
        miss *= absent
        lines.append((gain / all_sides, miss, chance, absent))

    before_a_roll = after_an_event = 0.0
    for on_an_event, miss, chance, absent in reversed(lines[len(skulls) :]):
        loss = on_an_event - on_a_miss
        if (here := on_an_event - miss * loss) > before_a_roll:  # quicker than `max`
            before_a_roll = here
        if (here := on_an_event - miss**_ROLLS_AFTER_AN_EVENT * loss) > after_an_event:
            after_an_event = here
        if chance > on_a_miss:
            on_a_miss += (1 - absent) * (chance - on_a_miss)
    return before_a_roll, after_an_event
