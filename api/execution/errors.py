"""GraphQL errors as clients see them: each with a code, and none with internals."""

import logging
from collections.abc import Sequence
from enum import StrEnum
from typing import Any, Final

import msgspec
from graphql import GraphQLError

from domain.reasons import RefusalCode
from domain.refusals import Refused
from infra.concurrency.clients import take_turn
from infra.errors import (
    CursorTooOld,
    DamagedMatch,
    LogRewound,
    Overloaded,
    StorageUnavailable,
)

MAX_ERRORS: Final = 20
MAX_MESSAGE: Final = 1000

logger = logging.getLogger(__name__)


class ErrorCode(StrEnum):
    """An error's `extensions.code` is one of these, or a `RefusalCode`."""

    BAD_REQUEST = "BAD_REQUEST"
    METHOD_NOT_ALLOWED = "METHOD_NOT_ALLOWED"
    UNSUPPORTED_MEDIA_TYPE = "UNSUPPORTED_MEDIA_TYPE"
    GRAPHQL_PARSE_FAILED = "GRAPHQL_PARSE_FAILED"
    GRAPHQL_VALIDATION_FAILED = "GRAPHQL_VALIDATION_FAILED"
    BAD_USER_INPUT = "BAD_USER_INPUT"
    PERSISTED_QUERY_NOT_FOUND = "PERSISTED_QUERY_NOT_FOUND"
    REQUEST_TOO_LARGE = "REQUEST_TOO_LARGE"
    DOCUMENT_TOO_LONG = "DOCUMENT_TOO_LONG"
    TOO_DEEP = "TOO_DEEP"
    TOO_MANY_ALIASES = "TOO_MANY_ALIASES"
    TOO_COSTLY = "TOO_COSTLY"
    TOO_MANY_SUBSCRIPTIONS = "TOO_MANY_SUBSCRIPTIONS"
    TOO_MANY_SOCKETS = "TOO_MANY_SOCKETS"
    UNAVAILABLE = "UNAVAILABLE"
    LOG_REWOUND = "LOG_REWOUND"
    CURSOR_TOO_OLD = "CURSOR_TOO_OLD"
    MATCH_DAMAGED = "MATCH_DAMAGED"
    INTERNAL = "INTERNAL"


_RETRYABLE: Final = {
    RefusalCode.RATE_LIMITED,
    ErrorCode.TOO_MANY_SOCKETS,
    ErrorCode.UNAVAILABLE,
    ErrorCode.LOG_REWOUND,
}


class RequestError(Exception):
    """The operation was not run, or cannot go on. `errors` is what the client is told."""

    def __init__(
        self,
        code: str,
        errors: str | Sequence[GraphQLError],
        retry_after: float | None = None,
        refused: Refused | None = None,
    ) -> None:
        if isinstance(errors, str):
            errors = [GraphQLError(errors)]
        super().__init__(errors[0].message)
        self.code = code
        self.retry_after = retry_after
        self.errors = [
            _coded(e, code, e.message, retry_after, refused) for e in errors[:MAX_ERRORS]
        ]

    @classmethod
    def of(cls, problem: Exception) -> "RequestError":
        """The error to answer with, for any exception outside a resolver."""
        return problem if isinstance(problem, RequestError) else cls(*_explain(problem))


class SubscriptionFailed(Exception):
    """A subscription could not start or go on. `errors` is what the client is told."""

    def __init__(self, errors: Sequence[GraphQLError]) -> None:
        self.errors = [_format_error(error) for error in errors]
        super().__init__(self.errors[0]["message"])


async def encode_answer(data: Any, errors: Sequence[GraphQLError] | None) -> bytes:
    """The JSON of an operation's result."""
    answer = {"data": data}
    for error in errors or ():
        await take_turn()  # there may be one in every row
        answer.setdefault("errors", []).append(_format_error(error))
    return msgspec.json.encode(answer)


def _format_error(error: GraphQLError) -> dict[str, Any]:
    """An error that came up while an operation ran, as the client sees it."""
    cause = error.original_error
    # An error that points into the document by itself is about an argument, not about a result.
    if cause is None or (isinstance(cause, GraphQLError) and cause.nodes):
        return _coded(error, RefusalCode.INVALID_INPUT, error.message)
    return _coded(error, *_explain(cause))


def _explain(problem: Exception) -> tuple[str, str, float | None, Refused | None]:
    if isinstance(problem, Refused):
        return problem.code, problem.message, problem.retry_after, problem
    return *_explain_failure(problem), None


def _explain_failure(problem: Exception) -> tuple[str, str, float | None]:
    if isinstance(problem, StorageUnavailable):
        logger.warning("storage is unavailable: %s", problem)
        message = "the database is unavailable; try again, with the same requestId"
        return ErrorCode.UNAVAILABLE, message, 1
    if isinstance(problem, Overloaded):
        return ErrorCode.UNAVAILABLE, str(problem), 1
    if isinstance(problem, LogRewound):
        return ErrorCode.LOG_REWOUND, str(problem), None
    if isinstance(problem, CursorTooOld):
        return ErrorCode.CURSOR_TOO_OLD, str(problem), None
    if isinstance(problem, DamagedMatch):
        return ErrorCode.MATCH_DAMAGED, str(problem), None
    logger.error("an operation failed", exc_info=problem)
    return ErrorCode.INTERNAL, "the server failed; its log has the cause", None


def _coded(
    error: GraphQLError,
    code: str,
    message: str,
    retry_after: float | None = None,
    refused: Refused | None = None,
) -> dict[str, Any]:
    if len(message) > MAX_MESSAGE:  # it quotes a long input, and may end with the reason
        message = f"{message[: MAX_MESSAGE // 2]}…{message[-MAX_MESSAGE // 2 :]}"
    extensions: dict[str, Any] = {"code": code, "retryable": code in _RETRYABLE}
    if retry_after is not None:
        extensions["retryAfterSeconds"] = retry_after
    if refused:
        extensions["reason"] = refused.reason.key
        extensions["parameters"] = [{"name": n, "value": v} for n, v in refused.parameters.items()]
    return {**error.formatted, "message": message, "extensions": extensions}
