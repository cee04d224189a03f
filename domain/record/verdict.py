"""What verifying a match can find."""

from enum import StrEnum

from domain.match.ids import MatchId
from domain.printable import printable
from domain.value import Value


class Outcome(StrEnum):
    """Whether a history is true, sound so far but unfinished, false, or impossible to read."""

    VALID = "VALID"
    UNFINISHED = "UNFINISHED"
    INVALID = "INVALID"
    UNREADABLE = "UNREADABLE"


class Verdict(Value, frozen=True):
    """The result of verifying one match.

    `events_checked` counts the events that passed. `pinned_version` is that of the event whose hash
    was given as `head`.
    """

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
        """This flaw as the verdict on a history of that many events."""
        passed = events if self.version is None else self.version - 1
        # A forger chooses parts of the message, so it is made printable.
        return Verdict(self.outcome, printable(str(self)), self.version, passed)
