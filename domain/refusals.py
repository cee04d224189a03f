"""Refusals: the expected reasons to turn a request down. A refusal records nothing."""

from enum import StrEnum


class RefusalCode(StrEnum):
    """The kind of a refusal, for programs to act on."""

    UNAUTHENTICATED = "UNAUTHENTICATED"
    FORBIDDEN = "FORBIDDEN"
    NOT_FOUND = "NOT_FOUND"
    INVALID_INPUT = "INVALID_INPUT"
    NAME_TAKEN = "NAME_TAKEN"
    MATCH_FULL = "MATCH_FULL"
    ALREADY_JOINED = "ALREADY_JOINED"
    WRONG_STATUS = "WRONG_STATUS"
    NOT_YOUR_TURN = "NOT_YOUR_TURN"
    ILLEGAL_MOVE = "ILLEGAL_MOVE"
    STALE_VERSION = "STALE_VERSION"
    REQUEST_ID_REUSED = "REQUEST_ID_REUSED"
    RATE_LIMITED = "RATE_LIMITED"


class Refused(Exception):
    """A request was turned down. `retry_after` is how many seconds to wait, if waiting helps."""

    def __init__(self, code: RefusalCode, message: str, retry_after: float | None = None) -> None:
        super().__init__(message)
        self.code = code
        self.message = message
        self.retry_after = retry_after


class InvalidInput(Refused):
    """A value in the request is malformed or out of range."""

    def __init__(self, message: str) -> None:
        super().__init__(RefusalCode.INVALID_INPUT, message)


class UnreadableMove(InvalidInput):
    """The text is no move in any position."""


class IllegalMove(Refused):
    """The move is well formed, but the rules forbid it in this position."""

    def __init__(self, message: str) -> None:
        super().__init__(RefusalCode.ILLEGAL_MOVE, message)


def quoted(text: str, limit: int = 40) -> str:
    """A user's text, made short and printable enough to stand in a message."""
    return repr(text if len(text) <= limit else text[:limit] + "…")
