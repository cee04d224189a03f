"""Rules of thumb for how well a colour suits a goal."""

from collections.abc import Mapping
from functools import cache, lru_cache
from typing import Final

from domain.bots.probability.goals import Goal
from domain.bots.probability.pool import Pool, colors_in, count
from domain.game.dice import COLORS, DIE_KINDS, NUMBER_ON, Color, Face

SIDES: Final[Mapping[Color, tuple[Face, ...]]] = {c: DIE_KINDS[c].sides for c in COLORS}

# Swapping only into colours that cannot swap again is what keeps a bot's turn finite.
SWAP_TARGETS: Final = tuple(color for color in COLORS if Face.SWAP not in SIDES[color])


@cache
def usefulness(goal: Goal) -> Mapping[Color, float]:
    """How many of each colour's six sides help. Towards a total, a side helps by its number."""
    if goal.total:
        return {c: sum(NUMBER_ON.get(side, 0) for side in SIDES[c]) / 6 for c in COLORS}
    return {c: sum(side in goal.after for side in SIDES[c]) for c in COLORS}


def helpful_sides(goal: Goal, pool: Pool) -> float:
    """The sum of `usefulness` over all dice in the pool."""
    return sum([usefulness(goal)[color] * count(pool, color) for color in colors_in(pool)])


@lru_cache(maxsize=20_000)
def wanted_colors(goal: Goal, pool: Pool) -> tuple[Color, ...]:
    """The colours worth swapping into, best first: those with the faces that the pool lacks."""
    merit = dict.fromkeys(SWAP_TARGETS, 0.0)
    if goal.total:
        merit.update((color, usefulness(goal)[color]) for color in SWAP_TARGETS)
    else:
        owned = [(SIDES[color], count(pool, color)) for color in colors_in(pool)]
        for face in goal.after:
            at_hand = sum([sides.count(face) * dice for sides, dice in owned])
            shortage = goal.faces.count(face) / (0.5 + at_hand)
            for color in SWAP_TARGETS:
                merit[color] += SIDES[color].count(face) * shortage
    return tuple(sorted(SWAP_TARGETS, key=merit.__getitem__, reverse=True))


@lru_cache(maxsize=20_000)
def is_within_reach(goal: Goal, pool: Pool, *, with_swaps: bool) -> bool:
    """Whether the dice might meet the goal. False only if no luck could.

    With `with_swaps`, a die that can swap may come to show anything.
    """
    dice = [
        (tuple(Face) if with_swaps and Face.SWAP in SIDES[c] else SIDES[c], count(pool, c))
        for c in colors_in(pool)
    ]
    if goal.total:
        highest = sum(n * max(NUMBER_ON.get(side, 0) for side in sides) for sides, n in dice)
        return highest >= goal.total
    helpful = sum(n for sides, n in dice if not goal.after.keys().isdisjoint(sides))
    return helpful >= goal.dice_needed and all(
        sum(n for sides, n in dice if face in sides) >= goal.faces.count(face)
        for face in goal.after
    )
