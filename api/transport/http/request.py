"""Reading a GraphQL request from an HTTP request."""

from urllib.parse import parse_qsl

import msgspec
from starlette.requests import ClientDisconnect, Request

from api.execution.errors import ErrorCode, RequestError
from api.transport.http.media import JSON, parse_media_type
from api.transport.request import GraphQLRequest, read_request
from domain.refusals import quoted


def from_url(request: Request, most_bytes: int) -> GraphQLRequest:
    """The request in a GET's query string. Raises `RequestError` if it is malformed or too big."""
    _check_size(len(request.scope["query_string"]), most_bytes)
    try:
        parameters = dict(parse_qsl(request.scope["query_string"].decode(), errors="strict"))
    except UnicodeError:
        raise RequestError(ErrorCode.BAD_REQUEST, "the URL's parameters are not UTF-8") from None
    members: dict[str, object] = {name: parameters.get(name) for name in ("query", "operationName")}
    for name in ("variables", "extensions"):
        try:
            members[name] = msgspec.json.decode(parameters.get(name, "null"), type=msgspec.Raw)
        except (msgspec.DecodeError, RecursionError) as error:
            problem = error if isinstance(error, msgspec.DecodeError) else "it is too deep"
            raise RequestError(ErrorCode.BAD_REQUEST, f"{name} is not JSON: {problem}") from None
    return read_request(msgspec.json.encode(members))


async def from_body(request: Request, most_bytes: int) -> GraphQLRequest:
    """The request in a POST's JSON body. Raises `RequestError` if it is malformed or too big."""
    content_type = request.headers.get("content-type", "")
    name, parameters = parse_media_type(content_type)
    if name != JSON or parameters.get("charset", "utf8").replace("-", "") != "utf8":
        message = f"send Content-Type: {JSON}, in UTF-8, not {quoted(content_type, 80)}"
        raise RequestError(ErrorCode.UNSUPPORTED_MEDIA_TYPE, message)
    _check_size(int(request.headers.get("content-length", "").lstrip("0") or 0), most_bytes)
    body = bytearray()
    try:
        async for chunk in request.stream():
            body += chunk
            _check_size(len(body), most_bytes)
    except ClientDisconnect:
        raise RequestError(ErrorCode.BAD_REQUEST, "the body was cut off") from None
    return read_request(bytes(body))


def _check_size(size: int, most: int) -> None:
    if size > most:
        raise RequestError(ErrorCode.REQUEST_TOO_LARGE, f"the request is over {most} bytes")
