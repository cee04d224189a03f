"""What is believed of a player's strength, and how a result changes that.

The model is Weng and Lin's Bradley-Terry model with full pairing (JMLR 12, 2011, algorithm 1),
with OpenSkill's parameters. A match is one comparison with each opponent.
"""

from collections.abc import Sequence
from math import exp, sqrt
from typing import Final, NamedTuple

SETTLED_DEVIATION: Final = 6.0
# The highest rating that an unproven opponent can give: about that of a newcomer who beats one.
UNPROVEN_CEILING: Final = 3.5

WIN: Final = 1.0
DRAW: Final = 0.5
LOSS: Final = 0.0

_LUCK: Final = 2 * (25 / 6) ** 2  # the variance of two performances, at known strengths
_DRIFT: Final = (25 / 300) ** 2  # the variance that a strength gains from match to match


class Skill(NamedTuple):
    """An estimate of a player's strength: its mean, and how uncertain that is."""

    mean: float = 25.0
    deviation: float = 25 / 3

    @property
    def exact_rating(self) -> float:
        return self.mean - 3 * self.deviation

    @property
    def rating(self) -> float:
        """A cautious estimate, rounded so that ratings that look equal are equal."""
        return round(self.exact_rating * 100) / 100

    @property
    def is_provisional(self) -> bool:
        return self.deviation > SETTLED_DEVIATION


class Comparison(NamedTuple):
    """How a player did against one opponent, who is proven once they have beaten someone else."""

    opponent: Skill
    outcome: float
    is_proven: bool = True


def after_staying(skill: Skill, comparisons: Sequence[Comparison]) -> Skill:
    """The skill of a player who stayed to the end.

    Unproven opponents count only below their ceiling, and lift nobody past it. Above it, losing to
    them counts no more than winning, so that it does no harm to play newcomers.
    """
    proven = [each for each in comparisons if each.is_proven]
    sure = updated(skill, proven)
    ceiling = UNPROVEN_CEILING * (len(comparisons) - len(proven))
    if not ceiling or skill.rating > ceiling:
        return sure
    whole = updated(skill, comparisons)
    room, gain = max(ceiling - sure.exact_rating, 0), whole.exact_rating - sure.exact_rating
    if gain <= room:
        return whole
    return Skill(*(low + (high - low) * room / gain for low, high in zip(sure, whole, strict=True)))


def after_leaving(skill: Skill, comparisons: Sequence[Comparison]) -> Skill:
    """The skill of a player who left: they lose to all who stayed longer, and beat nobody."""
    new = updated(skill, [each for each in comparisons if each.outcome == LOSS])
    return new if new.exact_rating < skill.exact_rating else Skill(new.mean, skill.deviation)


def updated(skill: Skill, comparisons: Sequence[Comparison]) -> Skill:
    """What the model alone makes of these comparisons."""
    if not comparisons:
        return skill
    mean, variance = skill.mean, skill.deviation**2 + _DRIFT
    gain = certainty = 0.0
    for (other_mean, other_deviation), outcome, _ in comparisons:
        spread = sqrt(variance + other_deviation**2 + _DRIFT + _LUCK)
        chance = 1 / (1 + exp((other_mean - mean) / spread))
        gain += variance / spread * (outcome - chance)
        certainty += (sqrt(variance) / spread) ** 3 * chance * (1 - chance)
    return Skill(mean + gain, sqrt(variance * (1 - certainty)))
