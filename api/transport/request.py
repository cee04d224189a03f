"""A GraphQL request, as every transport carries it."""

from codecs import BOM_UTF8
from typing import Any, Final

import msgspec
from msgspec import Struct

from api.execution.errors import ErrorCode, RequestError

MAX_JSON_DEPTH: Final = 32
MAX_VALUES: Final = 1000

_TOO_DEEP: Final = f"the JSON is more than {MAX_JSON_DEPTH} levels deep"


class PersistedQuery(Struct, rename="camel"):
    """The hash that stands for a document's text."""

    sha256_hash: str
    version: int = 1


class Extensions(Struct, rename="camel"):
    """The members of a request's `extensions` that the server understands."""

    persisted_query: PersistedQuery | None = None


class GraphQLRequest(Struct, rename="camel"):
    """A request as the client sent it, before its document is parsed."""

    query: str | None = None
    operation_name: str | None = None
    variables: dict[str, Any] | None = None
    extensions: Extensions | None = None


_decode: Final = msgspec.json.Decoder(GraphQLRequest).decode


def read_request(text: bytes) -> GraphQLRequest:
    """Decodes a request from JSON. Raises `RequestError` if it is malformed or over a limit."""
    try:
        request = _decode(text.removeprefix(BOM_UTF8))
    except msgspec.ValidationError as error:
        message = f"a request is one JSON object, with query and variables: {error}"
        raise RequestError(ErrorCode.BAD_REQUEST, message) from None
    except (msgspec.DecodeError, UnicodeError) as error:
        message = f"the request must be JSON in UTF-8, without lone surrogates: {error}"
        raise RequestError(ErrorCode.BAD_REQUEST, message) from None
    except RecursionError:
        raise RequestError(ErrorCode.TOO_DEEP, _TOO_DEEP) from None
    is_small = len(text) < MAX_VALUES and text.count(b"{") + text.count(b"[") < MAX_JSON_DEPTH
    if request.variables and not is_small:
        _check_size(request.variables)
    return request


def _check_size(variables: dict[str, Any]) -> None:
    """Raises `RequestError` if the variables hold too many values, or nest too deeply.

    Their number matters because a variable is converted again for each field that uses it.
    """
    level, count = list(variables.values()), 0
    for _ in range(MAX_JSON_DEPTH):
        count += len(level)
        if count > MAX_VALUES:
            message = f"the variables hold more than {MAX_VALUES} values"
            raise RequestError(ErrorCode.TOO_COSTLY, message)
        level = [
            inner
            for value in level
            if isinstance(value, (dict, list))
            for inner in (value.values() if isinstance(value, dict) else value)
        ]
        if not level:
            return
    raise RequestError(ErrorCode.TOO_DEEP, _TOO_DEEP)
