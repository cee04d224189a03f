"""Where a player may be sent back to, and what the app is therefore called."""

import re
from collections.abc import Iterable
from ipaddress import ip_address
from typing import Final
from urllib.parse import urlencode

from domain.reasons import Reason
from domain.refusals import Refused

# Narrower than any browser's grammar, so that no browser reads another host out of it.
_URI: Final = re.compile(
    r"(?P<scheme>[a-z][a-z0-9+.-]{0,99}):[!$-\[\]-~]+", re.ASCII | re.IGNORECASE
)
_WEB: Final = re.compile(
    r"(?P<scheme>https?)://(?P<host>[a-z0-9_.-]{1,253}|\[[0-9a-f:]+\])(:(?P<port>\d{1,5}))?([/?].*)?"
)
_DEFAULT_PORTS: Final = {"http": 80, "https": 443}
# These run a script, or belong to the browser or the system and so to no app.
_NOT_AN_APP: Final = re.compile(
    r".*script|data|blob|about|file|filesystem|jar|view-source|resource|content|intent|"
    r"(chrome|moz|ms|edge|safari|x-safari|microsoft)(-.*)?|search-ms|s?ftps?|smb|wss?|mailto|sms|tel"
)


def app_of_redirect(uri: str) -> str:
    """The redirect's origin, or its scheme if that is the app's own. Raises `Refused`.

    On loopback it has no port, since an app takes any that is free (RFC 8252, 7.3).
    """
    if found := _URI.fullmatch(uri):
        scheme = found["scheme"].lower()
        if scheme not in _DEFAULT_PORTS and not _NOT_AN_APP.fullmatch(scheme):
            return f"{scheme}:"  # whatever follows is the app's own claim
        web = _WEB.fullmatch(uri.lower())
        if web and (scheme == "https" or _is_loopback(web["host"])):
            port = int(web["port"] or _DEFAULT_PORTS[scheme])
            if port < 2**16:
                origin = f"{scheme}://{web['host']}"
                is_plain = port == _DEFAULT_PORTS[scheme] or _is_loopback(web["host"])
                return origin if is_plain else f"{origin}:{port}"
    raise Refused(Reason.BAD_REDIRECT, uri=uri)


def token_name(app: str, client_id: str) -> str:
    """All apps on loopback have one address, so only their own ids tell their tokens apart."""
    web = _WEB.fullmatch(app)
    return f"{app} ({client_id})" if web and _is_loopback(web["host"]) else app


def with_parameters(uri: str, parameters: Iterable[tuple[str, str]]) -> str:
    """The address exactly as it was given, and these after it. A URL library would normalise it."""
    joint = "?" if "?" not in uri else "" if uri.endswith(("?", "&")) else "&"
    return uri + joint + urlencode(list(parameters))


def _is_loopback(host: str) -> bool:
    try:
        return ip_address(host.strip("[]")).is_loopback
    except ValueError:
        return host == "localhost"
