"""What the client raises."""

from typing import Any, TypeAlias

Json: TypeAlias = dict[str, Any]


class ClientError(Exception):
    """A call failed. `code` is the server's, or UNAVAILABLE if no answer came in time."""

    def __init__(self, code: str, message: str, retry_after: float | None = None) -> None:
        super().__init__(code, message)
        self.code = code
        self.message = message
        self.retry_after = retry_after

    def __str__(self) -> str:
        return f"{self.code}: {self.message}"


class Refused(ClientError):
    """The server said no to a mutation, and recorded nothing. `match` is as it stands."""

    match: Json | None = None


class BadAnswer(ClientError):
    """What came is not ciub's: it is malformed, or past a limit."""

    def __init__(self, cause: str) -> None:
        super().__init__("BAD_RESPONSE", f"the address does not answer as a ciub server: {cause}")


class RetryableFailure(Exception):
    """One attempt failed, and another may succeed. The caller sees only `error`."""

    def __init__(self, error: ClientError, *, may_have_run: bool = True) -> None:
        self.error = error
        self.may_have_run = may_have_run


def outage(url: str, cause: object, *, may_have_run: bool = True) -> RetryableFailure:
    """The failure for a server that did not answer."""
    error = ClientError("UNAVAILABLE", f"no answer from {url}: {cause}")
    return RetryableFailure(error, may_have_run=may_have_run)
