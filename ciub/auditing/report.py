"""What an audit has found."""

from collections import Counter
from dataclasses import dataclass, field

from domain.match.face_tally import FaceTally
from domain.match.ids import MatchId
from domain.printable import printable
from domain.record.verdict import Outcome, Verdict


@dataclass
class Report:
    """It grows as the audit goes on. Any of its `failures` fails the audit."""

    outcomes: Counter[Outcome] = field(default_factory=lambda: Counter(dict.fromkeys(Outcome, 0)))
    failures: list[Verdict] = field(default_factory=list)
    retired: list[Verdict] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)
    dice: FaceTally = field(default_factory=FaceTally)
    size: int = 0  # of the tree of results
    root: str | None = None
    checkpoint: str | None = None  # as the server signed it
    tournaments: int = 0  # whose standings follow from their matches
    players: int | None = None  # whose ratings agree with the leaderboard

    def fail(self, why: str, match_id: MatchId | None = None) -> None:
        self.failures.append(failure(why, match_id))


def failure(why: str, match_id: MatchId | None = None) -> Verdict:
    return Verdict(
        Outcome.INVALID, printable(why), match_id=match_id and MatchId(printable(match_id))
    )
