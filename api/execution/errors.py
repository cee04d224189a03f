"""GraphQL errors as clients see them: each with a code, and none with internals."""

import logging
from collections.abc import Sequence
from typing import Any

from graphql import GraphQLError

from domain.refusals import RefusalCode, Refused
from infra.errors import StorageUnavailable

logger = logging.getLogger(__name__)


class RequestError(Exception):
    """The operation was not run. `errors` is what the client is told."""

    def __init__(self, code: str, errors: Sequence[GraphQLError]) -> None:
        super().__init__(errors[0].message)
        self.code = code
        self.errors = [_coded(error, error.message, code) for error in errors]


def format_error(error: GraphQLError) -> dict[str, Any]:
    """For an error that came up while an operation ran."""
    match error.original_error:
        case Refused() as refused:
            retryable = refused.code is RefusalCode.RATE_LIMITED
            return _coded(error, refused.message, refused.code, retryable)
        case StorageUnavailable() as outage:
            logger.warning("storage is unavailable: %s", outage)
            message = "the database is unavailable; try again, with the same requestId"
            return _coded(error, message, "UNAVAILABLE", retryable=True)
        case None | GraphQLError():
            return _coded(error, error.message, RefusalCode.INVALID_INPUT)
        case bug:
            logger.error("an operation failed", exc_info=bug)
            return _coded(error, "the server failed", "INTERNAL")


def _coded(error: GraphQLError, message: str, code: str, retryable: bool = False) -> dict[str, Any]:
    extensions = {"code": code, "retryable": retryable}
    return {**error.formatted, "message": message, "extensions": extensions}
