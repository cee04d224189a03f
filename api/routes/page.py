"""Serving the web page in api/web."""

import gzip
import hashlib
import mimetypes
from functools import lru_cache
from pathlib import Path
from typing import Final, NamedTuple

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from api.routes.compression import takes_gzip

_POLICY: Final = (
    "default-src 'none'",
    "script-src 'self'",
    "style-src 'self'",
    "img-src 'self'",
    "font-src 'self'",
    "connect-src 'self'",
    "worker-src 'self'",
    "manifest-src 'self'",
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
    # The browser then parses no string as markup. The one policy gives only the worker's address.
    "require-trusted-types-for 'script'",
    "trusted-types service-worker",
)
HEADERS: Final = {
    "Content-Security-Policy": "; ".join(_POLICY),
    "X-Frame-Options": "DENY",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-cache",  # an upgrade must not mix old modules with new ones
    "Service-Worker-Allowed": "../",  # the worker lies in web/, and serves the page above it
}

# The operating system's table may lack these, or be wrong, and browsers insist on them.
mimetypes.add_type("text/javascript", ".js")
mimetypes.add_type("font/woff2", ".woff2")
mimetypes.add_type("application/manifest+json", ".webmanifest")


_FOLDER: Final = Path(__file__).parents[1] / "web"
_PATHS: Final = {
    path.relative_to(_FOLDER).as_posix(): path for path in _FOLDER.rglob("*") if path.is_file()
}


class _File(NamedTuple):
    """One of the page's files, ready to send."""

    plain: bytes
    gzipped: bytes
    media_type: str | None
    digest: str


@lru_cache(len(_PATHS))
def _read(path: Path, _modified: int) -> _File:
    plain = path.read_bytes()
    digest = hashlib.sha256(plain).hexdigest()[:32]
    return _File(plain, gzip.compress(plain), mimetypes.guess_type(path)[0], digest)


async def serve_page(request: Request) -> Response:
    """A file of the page, from memory, so that a flood of requests takes no thread."""
    path = _PATHS.get(request.path_params.get("name", "index.html"))
    if path is None:
        raise HTTPException(404)
    file = _read(path, path.stat().st_mtime_ns)
    headers = HEADERS | {"ETag": f'W/"{file.digest}"', "Vary": "Accept-Encoding"}
    if file.digest in request.headers.get("if-none-match", ""):
        return Response(None, 304, headers)
    if takes_gzip(request):
        return Response(file.gzipped, 200, headers | {"Content-Encoding": "gzip"}, file.media_type)
    return Response(file.plain, 200, headers, file.media_type)


ROUTES = [Route("/", serve_page), Route("/web/{name:path}", serve_page)]
