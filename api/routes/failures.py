"""What a plain HTTP route answers when a read fails."""

import math
from typing import Final

from starlette.responses import PlainTextResponse, Response

from domain.reasons import RefusalCode
from domain.refusals import Refused
from infra.errors import (
    DamagedMatch,
    Overloaded,
    StorageUnavailable,
)

EXPECTED: Final = (Refused, Overloaded, StorageUnavailable, DamagedMatch)


def failure_response(problem: Exception) -> Response:
    match problem:
        case Refused(code=RefusalCode.INVALID_INPUT | RefusalCode.NOT_FOUND, message=message):
            return PlainTextResponse(f"{message}\n", 400)
        case Refused(code=RefusalCode.UNAUTHENTICATED, message=message):
            return PlainTextResponse(f"{message}\n", 401, {"WWW-Authenticate": "Bearer"})
        case Refused(message=message, retry_after=wait):
            return PlainTextResponse(
                f"{message}\n", 429, {"Retry-After": str(math.ceil(wait or 1))}
            )
        case DamagedMatch():
            return PlainTextResponse(f"{problem}\n", 410)
        case StorageUnavailable():
            return PlainTextResponse(
                "the database is unavailable; try again\n", 503, {"Retry-After": "1"}
            )
        case _:
            return PlainTextResponse(f"{problem}\n", 503, {"Retry-After": "1"})
