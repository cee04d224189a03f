"""OAuth's endpoints and metadata. The consent screens themselves are part of the web page."""

import math
from collections.abc import Awaitable, Callable
from functools import partial
from typing import Final
from urllib.parse import parse_qsl, quote, unquote, urlencode, urlsplit

from authlib.oauth2.rfc6749.util import extract_basic_authorization
from authlib.oauth2.rfc8628 import DEVICE_CODE_GRANT_TYPE
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, PlainTextResponse, RedirectResponse, Response
from starlette.routing import Route

from api.common.reads import reading
from api.limits import prices
from api.limits.addresses import client_address, is_from_proxy
from api.routes.page import HEADERS as PAGE_HEADERS
from api.services import Services
from api.usecases.apps import answer_app
from api.usecases.permissions import Caller
from domain.refusals import Refused
from infra.errors import Overloaded, StorageUnavailable
from infra.oauth.apps import Endpoint
from infra.oauth.grants import SCOPES
from infra.oauth.messages import MAX_REQUEST_LENGTH

METADATA: Final = "/.well-known/oauth-authorization-server"
FORM: Final = "application/x-www-form-urlencoded"

_HEADERS: Final = {**PAGE_HEADERS, "Cache-Control": "no-store", "Pragma": "no-cache"}


async def _metadata(request: Request) -> Response:
    """RFC 8414 puts an issuer's path after this route, so it answers there too."""
    services: Services = request.app.state.services
    issuer = _base_url(request)
    if request.path_params.get("path") not in (None, unquote(urlsplit(issuer).path)[1:]):
        return PlainTextResponse("Not Found", 404)
    metadata = {
        "issuer": issuer,
        "authorization_endpoint": f"{issuer}/oauth/authorize",
        "token_endpoint": f"{issuer}/oauth/token",
        "device_authorization_endpoint": f"{issuer}/oauth/device",
        "revocation_endpoint": f"{issuer}/oauth/revoke",
        "scopes_supported": SCOPES,
        "response_types_supported": ["code"],
        "response_modes_supported": ["query"],
        "grant_types_supported": ["authorization_code", DEVICE_CODE_GRANT_TYPE],
        "code_challenge_methods_supported": ["S256"],
        "token_endpoint_auth_methods_supported": ["none"],
        "revocation_endpoint_auth_methods_supported": ["none"],
        "authorization_response_iss_parameter_supported": bool(services.public_url),
    }
    return JSONResponse(metadata, headers=_HEADERS)


async def _authorize(request: Request, address: str, form: str) -> Response:
    services: Services = request.app.state.services
    try:
        await services.apps.request(form)
    except Refused as refused:
        return _error(400, refused.parameters.get("error", "invalid_request"), refused.message)
    return _to_screen("authorize", request)


async def _device_screen(request: Request) -> Response:
    return _to_screen("device", request)


def _to_screen(name: str, request: Request) -> Response:
    query = quote(request.scope["query_string"], safe="&=%+")
    page = request.app.state.services.public_url
    return RedirectResponse(f"{page}/#/{name}{'?' if query else ''}{query}", 303, _HEADERS)


async def _post(endpoint: Endpoint, request: Request, address: str, form: str) -> Response:
    services: Services = request.app.state.services
    if not request.headers.get("content-type", "").lower().startswith(FORM):
        return _error(400, "invalid_request", f"send Content-Type: {FORM}")
    caller = Caller.of_request(None, address, sent_token=False)
    answer = await answer_app(
        services, caller, endpoint, _with_client(form, request), _base_url(request)
    )
    return JSONResponse(answer.body, answer.status, _HEADERS)


def _with_client(form: str, request: Request) -> str:
    """The form with what `Authorization: Basic` says, where some libraries name a public client."""
    id, secret = extract_basic_authorization(request.headers)
    if secret and secret.endswith(":"):  # the id has a colon, which the library did not encode
        id, secret = f"{id}:{secret[:-1]}", None
    said = parse_qsl(form)
    pairs = [("client_id", id), ("client_secret", secret)]
    more = urlencode([pair for pair in pairs if pair[1] and pair not in said])
    return f"{form}&{more}" if more else form


def _limited(
    handle: Callable[[Request, str, str], Awaitable[Response]],
) -> Callable[[Request], Awaitable[Response]]:
    """An endpoint that counts against its caller's rates, and runs in the caller's turn."""

    async def endpoint(request: Request) -> Response:
        services: Services = request.app.state.services
        address = client_address(request, services.limits.trusted_proxies)
        try:
            await services.rates.admit_operation(address, None, prices.OPERATIONS_PER_OAUTH_REQUEST)
            form = await _form_of(request)
            async with reading(services, address, prices.PAGE):
                return await handle(request, address, form)
        except Refused as refused:
            return _error(429, "slow_down", refused.message, refused.retry_after or 1)
        except (Overloaded, StorageUnavailable, ClientDisconnect):
            return _error(503, "temporarily_unavailable", "try again", 1)

    return endpoint


async def _form_of(request: Request) -> str:
    """The query string or the body, or only as much of it as shows that it is too long."""
    if request.method != "POST":
        return str(request.scope["query_string"].decode(errors="replace"))
    body = b""
    async for chunk in request.stream():
        if len(body := body + chunk) > MAX_REQUEST_LENGTH:
            return body.decode("latin-1")
    return body.decode(errors="replace").strip()


def _error(status: int, error: str, description: str, retry_after: float = 0) -> Response:
    wait = {"Retry-After": str(math.ceil(retry_after))} if retry_after else {}
    return JSONResponse({"error": error, "error_description": description}, status, _HEADERS | wait)


def _base_url(request: Request) -> str:
    """The public URL, or without one the address that this request was sent to."""
    services: Services = request.app.state.services
    is_forwarded = is_from_proxy(request, services.limits.trusted_proxies)
    is_secure = is_forwarded and request.headers.get("x-forwarded-proto", "").startswith("https")
    return services.public_url or f"{'https' if is_secure else 'http'}://{request.url.netloc}"


ROUTES = [
    Route(METADATA, _metadata),
    Route(METADATA + "/{path:path}", _metadata),
    Route("/oauth/authorize", _limited(_authorize)),
    Route("/oauth/token", _limited(partial(_post, Endpoint.TOKEN)), methods=["POST"]),
    Route("/oauth/device", _limited(partial(_post, Endpoint.DEVICE)), methods=["POST"]),
    Route("/oauth/revoke", _limited(partial(_post, Endpoint.REVOCATION)), methods=["POST"]),
    Route("/device", _device_screen),
]
