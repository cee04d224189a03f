"""What the client raises, and reading it out of the server's answers."""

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


class RetryableFailure(Exception):
    """One attempt failed, and another may succeed. The caller sees only `error`."""

    def __init__(self, error: ClientError, *, may_have_run: bool = True) -> None:
        self.error = error
        self.may_have_run = may_have_run


def outage(url: str, cause: object, *, may_have_run: bool = True) -> RetryableFailure:
    """The failure for a server that did not answer."""
    error = ClientError("UNAVAILABLE", f"no answer from {url}: {cause}")
    return RetryableFailure(error, may_have_run=may_have_run)


def wrong_address(url: str, cause: object) -> ClientError:
    """The error for an address at which something other than ciub answers."""
    return ClientError("BAD_RESPONSE", f"{url} does not answer as a ciub server: {cause}")


def failure_in(answer: Json) -> ClientError | RetryableFailure:
    """The exception for the first of an answer's GraphQL errors."""
    first = answer["errors"][0]
    extensions = first.get("extensions") or {}
    code = extensions.get("code", "BAD_RESPONSE")
    error = ClientError(code, first["message"], extensions.get("retryAfterSeconds"))
    return (
        RetryableFailure(error, may_have_run="data" in answer)
        if extensions.get("retryable")
        else error
    )


def check_refusals(data: Json) -> None:
    """Raises the first refusal in the data, as a `RetryableFailure` if it names a time to wait."""
    for payload in data.values():
        if isinstance(payload, dict) and (refusal := payload.get("refusal")):
            wait = refusal.get("retryAfterSeconds")
            refused = Refused(refusal.get("code", ""), refusal.get("message", ""), wait)
            refused.match = payload.get("match")
            raise refused if wait is None else RetryableFailure(refused, may_have_run=len(data) > 1)
