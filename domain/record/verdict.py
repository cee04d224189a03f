"""What verifying a match can find."""

from enum import StrEnum

from domain.match.ids import MatchId
from domain.printable import printable
from domain.value import Value


class Outcome(StrEnum):
    VALID = "VALID"
    UNFINISHED = "UNFINISHED"
    INVALID = "INVALID"
    UNREADABLE = "UNREADABLE"


class Verdict(Value, frozen=True):
    """`events_checked` counts the events that passed. `pinned_version` has the `head` asked for."""

    outcome: Outcome
    message: str
    bad_version: int | None = None
    events_checked: int = 0
    match_id: MatchId | None = None
    pinned_version: int | None = None


class Flaw(Exception):
    """Why a history cannot be accepted. `version` is None if no one event is to blame."""

    def __init__(self, version: int | None, why: str, outcome: Outcome = Outcome.INVALID) -> None:
        super().__init__(why if version is None else f"event {version}: {why}")
        self.version = version
        self.outcome = outcome

    def verdict(self, events: int) -> Verdict:
        """On a history of that many events. A forger chooses parts of the message."""
        passed = events if self.version is None else self.version - 1
        return Verdict(self.outcome, printable(str(self)), self.version, passed)
