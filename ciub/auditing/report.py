"""What an audit has found."""

from collections import Counter
from collections.abc import Iterator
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

    def findings(self) -> Iterator[str]:
        """The report in lines, without the dice."""
        yield from (f"notice: {each}" for each in self.notices)
        for verdict in self.retired:
            yield f"retired: match {verdict.match_id}: {verdict.message}"
        for verdict in self.failures:
            match = f" match {verdict.match_id}:" if verdict.match_id else ""
            yield f"{verdict.outcome}:{match} {verdict.message}"
        if self.checkpoint:
            yield f"Checkpoint: {self.checkpoint}"
        if self.root:
            yield f"Tree: {self.size} results, with the root {self.root}"
        if self.players is not None:
            yield f"Leaderboard: all {self.players} entries follow from the results"
        if self.tournaments:
            yield f"Tournaments: the standings of {self.tournaments} follow from their matches"
        counts = ", ".join(f"{count} {outcome.lower()}" for outcome, count in self.outcomes.items())
        yield f"Matches: {counts}"

    def fail(self, why: str, match_id: MatchId | None = None) -> None:
        self.failures.append(failure(why, match_id))


def failure(why: str, match_id: MatchId | None = None) -> Verdict:
    return Verdict(
        Outcome.INVALID, printable(why), match_id=match_id and MatchId(printable(match_id))
    )
