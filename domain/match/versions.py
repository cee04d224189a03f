"""Every version of the rules and of the derivation of chance, by its number.

A match pins one of each when it is created. It is played, replayed and verified under those for
ever, so no entry here is changed or removed. docs/extending.md says how to add one.
"""

from collections.abc import Callable
from typing import Final, NamedTuple, TypeAlias

from domain.game.chance import Chance
from domain.game.rulebook import Rulebook
from domain.game.rules import GameLength
from domain.match.fairness import chance_for
from domain.match.ids import MatchId
from domain.match.state import Match
from domain.reasons import Reason
from domain.refusals import Refused

# From the seed, the match's id, each seat's entropy and the game's length.
Derivation: TypeAlias = Callable[[bytes, MatchId, tuple[str, ...], GameLength], Chance]

RULEBOOKS: Final[dict[int, Rulebook]] = {1: Rulebook()}
DERIVATIONS: Final[dict[int, Derivation]] = {1: chance_for}

# What a new match pins.
RULES_VERSION: Final = 1
CHANCE_VERSION: Final = 1


class Versions(NamedTuple):
    """A match's `rulesVersion` and `chanceVersion`."""

    rules: int
    chance: int

    @property
    def are_known(self) -> bool:
        return self.rules in RULEBOOKS and self.chance in DERIVATIONS


def current_versions() -> Versions:
    return Versions(RULES_VERSION, CHANCE_VERSION)


def current_rulebook() -> Rulebook:
    return RULEBOOKS[RULES_VERSION]


def versions_of(match: Match) -> Versions:
    return Versions(match.rules_version, match.chance_version)


def require_known_versions(match: Match) -> None:
    """Refuses a match whose versions this release lacks, as in a newer server's record."""
    if not versions_of(match).are_known:
        raise Refused(Reason.RULES_TOO_NEW)


def rulebook_of(match: Match) -> Rulebook:
    require_known_versions(match)
    return RULEBOOKS[match.rules_version]


def chance_of(match: Match, seed: bytes) -> Chance:
    """The `Chance` of a match whose versions are known."""
    return DERIVATIONS[match.chance_version](seed, match.id, match.entropy, match.options.length)
