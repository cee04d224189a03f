"""The ways in which infrastructure fails."""

from domain.match.ids import MatchId


class SetupError(Exception):
    """The operator has to change something. The message is one line that says what."""


class StorageUnavailable(Exception):
    """The database did not answer. A write may or may not have happened; trying again is safe."""


class Overloaded(Exception):
    """The server has too many reads in progress to take another."""

    def __init__(self) -> None:
        super().__init__("the server is busy, and puts moves first; try again")


class LogRewound(Exception):
    """The database has lost events that were committed, as after a failover or a restore."""

    def __init__(self, advice: str = "read the match again, and go on") -> None:
        super().__init__(f"the server has lost recent events; {advice}")


class CursorTooOld(Exception):
    """Some of the events that follow a cursor of the feed have been archived."""

    def __init__(self) -> None:
        super().__init__(
            "that cursor is from before the archive's horizon; "
            "get the older matches from /records.ndjson, and start again without a cursor"
        )


class DamagedMatch(Exception):
    """What is stored of a match is not what was written. The message can be shown to anyone."""

    def __init__(self, match_id: MatchId) -> None:
        super().__init__(f"match {match_id} is damaged, and has been set aside")


class DamagedTree(Exception):
    """A row of the tree of results is gone."""

    def __init__(self) -> None:
        super().__init__("the tree of results lacks a row; see ciub audit")


def first_line(error: BaseException) -> str:
    """The first line of the error's message, or its type's name if it has none."""
    return (str(error).strip() or type(error).__name__).splitlines()[0]
