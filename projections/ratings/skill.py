"""What is believed of a player's strength, and how a result changes that."""

from collections.abc import Sequence
from typing import Final, NamedTuple

from openskill.models import BradleyTerryFull

# openskill's default, PlackettLuce, gives third place behind two winners a winner's gain.
_MODEL: Final = BradleyTerryFull()

SETTLED_DEVIATION: Final = 6.0


class Skill(NamedTuple):
    """An estimate of a player's strength: its mean, and how uncertain that is."""

    mean: float = _MODEL.mu
    deviation: float = _MODEL.sigma

    @property
    def rating(self) -> float:
        """A cautious estimate, rounded so that ratings that look equal are equal."""
        return round((self.mean - 3 * self.deviation) * 100) / 100

    @property
    def is_provisional(self) -> bool:
        return self.deviation > SETTLED_DEVIATION


def rate(skills: Sequence[Skill], ranks: Sequence[int]) -> list[Skill]:
    """The players' skills after a match in which they took these ranks."""
    teams = [[_MODEL.rating(*skill)] for skill in skills]
    return [Skill(each.mu, each.sigma) for (each,) in _MODEL.rate(teams, ranks=list(ranks))]
