"""GraphQL over HTTP."""

import math
from typing import Final

import msgspec
from graphql import OperationType
from starlette.requests import Request
from starlette.responses import Response
from starlette.types import Receive, Scope, Send

from api.common.bearer import bearer_token
from api.common.reads import ClientGone, deliver, while_connected
from api.execution.errors import ErrorCode, RequestError
from api.limits.addresses import client_address
from api.transport.gateway import AdmittedOperation, Gateway, Requester
from api.transport.http import media
from api.transport.http.event_stream import EventStream, single_answer
from api.transport.http.graphiql import graphiql_page
from api.transport.http.request import from_body, from_url
from api.transport.request import GraphQLRequest
from domain.reasons import RefusalCode

# Any other code is about the GraphQL inside a request that is sound as HTTP.
_STATUS: Final[dict[str, int]] = {
    ErrorCode.BAD_REQUEST: 400,
    ErrorCode.METHOD_NOT_ALLOWED: 405,
    ErrorCode.REQUEST_TOO_LARGE: 413,
    ErrorCode.UNSUPPORTED_MEDIA_TYPE: 415,
    RefusalCode.RATE_LIMITED: 429,
    ErrorCode.TOO_MANY_SOCKETS: 429,
    ErrorCode.INTERNAL: 500,
    ErrorCode.UNAVAILABLE: 503,
}
_HEADERS: Final = {"Cache-Control": "no-store", "X-Content-Type-Options": "nosniff"}


class HttpEndpoint:
    """The ASGI application for /graphql over HTTP: JSON answers, event streams and GraphiQL."""

    def __init__(self, gateway: Gateway) -> None:
        self._gateway = gateway

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = Request(scope, receive)
        accepted = media.accepted(request.headers.get("accept", "")[:1000])
        if _asks_for_a_page(request, accepted):
            await graphiql_page()(scope, receive, send)
            return

        try:
            asked = await self._read(request)
            with self._gateway.services.play.pending_moves.arrival() as arrival:
                admitted = await self._gateway.admit(asked, self._requester(request), arrival)
                await self._run(admitted, request, accepted, send)
        except ClientGone:
            pass
        except Exception as problem:
            await _failure(RequestError.of(problem), accepted, request.method)(scope, receive, send)

    async def _read(self, request: Request) -> GraphQLRequest:
        most_bytes = self._gateway.limits.max_body_bytes
        if request.method == "POST":
            return await from_body(request, most_bytes)
        if request.method in ("GET", "HEAD"):
            return from_url(request, most_bytes)
        raise RequestError(ErrorCode.METHOD_NOT_ALLOWED, "use POST, or GET for a query")

    def _requester(self, request: Request) -> Requester:
        return Requester(
            client_address(request, self._gateway.limits.trusted_proxies),
            bearer_token(request.headers.get("authorization")),
        )

    async def _run(
        self, admitted: AdmittedOperation, request: Request, accepted: media.Accepted, send: Send
    ) -> None:
        async def send_answer(answer: bytes) -> None:
            response = _answer(answer, accepted)
            if admitted.refusal:
                _advise_retry(response, admitted.refusal.retry_after)
            await deliver(response, send)

        match admitted.operation.kind:
            case OperationType.QUERY:
                async with while_connected(request.receive):
                    await self._gateway.answer(admitted, send_answer)
            case OperationType.MUTATION if request.method == "POST":
                await self._gateway.answer(admitted, send_answer)
            case OperationType.MUTATION:
                raise RequestError(ErrorCode.METHOD_NOT_ALLOWED, "a mutation must come by POST")
            case _ if accepted.takes_event_stream:
                await EventStream(self._gateway, admitted, request.receive, send).serve()
            case _:
                message = f"a subscription needs a WebSocket, or Accept: {media.EVENT_STREAM}"
                raise RequestError(ErrorCode.BAD_REQUEST, message)


def _asks_for_a_page(request: Request, accepted: media.Accepted) -> bool:
    if request.method not in ("GET", "HEAD") or not accepted.takes_html:
        return False
    return request.query_params.keys().isdisjoint({"query", "extensions"})


def _answer(answer: bytes, accepted: media.Accepted) -> Response:
    if accepted.best == media.EVENT_STREAM:
        return Response(single_answer(answer), 200, _HEADERS, media.EVENT_STREAM)
    return _json(answer, 200, accepted)


def _failure(error: RequestError, accepted: media.Accepted, method: str) -> Response:
    answer = msgspec.json.encode({"errors": error.errors})
    status = _STATUS.get(error.code)
    if status is None and accepted.best != media.GRAPHQL_JSON:
        return _answer(answer, accepted)  # these clients read errors only from a 200
    response = _json(answer, status or 400, accepted)
    _advise_retry(response, error.retry_after)
    if status == 405:
        response.headers["Allow"] = "POST" if method in ("GET", "HEAD") else "GET, POST"
    return response


def _json(answer: bytes, status: int, accepted: media.Accepted) -> Response:
    return Response(answer, status, _HEADERS, f"{accepted.json}; charset=utf-8")


def _advise_retry(response: Response, seconds: float | None) -> None:
    if seconds is not None:
        response.headers["Retry-After"] = str(math.ceil(seconds))
