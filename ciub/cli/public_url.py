"""Reading the address at which clients reach the server."""

import re
from typing import Final
from urllib.parse import unquote

import click

from ciub.cli.options import setting

_HOST: Final = re.compile(rb"[a-z0-9_.-]+|[0-9a-f:.]+")


def read_public_url(ctx: click.Context, option: click.Parameter, text: str | None) -> str:
    """An http or https URL in its plainest form, without a slash at the end. A click callback.

    No error repeats it, since it may hold a password.
    """
    try:
        return _plain(text.strip()) if text and text.strip() else ""
    except ValueError as problem:
        hint = "write https://example.org or https://example.org/ciub"
        raise click.BadParameter(f"{problem}; {hint}") from None


def _plain(text: str) -> str:
    import httpx  # slow to import, and a server needs it for nothing else

    if not text.lower().startswith(("http://", "https://")):
        raise ValueError("it must begin with http:// or https://")
    if "?" in text or "#" in text:
        raise ValueError("it cannot have a query or a fragment")
    if "@" in text.split("/")[2]:
        raise ValueError("it cannot have a user or a password")
    if re.search(r"[\s\\]|[,;]https?:", text):
        raise ValueError("it must be one address, without spaces or backslashes")
    scheme, _, rest = text.partition(":")
    try:
        url = httpx.URL(f"{scheme.lower()}:{rest}")
    except (httpx.InvalidURL, UnicodeError):
        url = httpx.URL()
    if not _HOST.fullmatch(url.raw_host.lower()) or not (url.port is None or 0 < url.port < 2**16):
        raise ValueError("its host or port cannot be read")
    path = url.raw_path.decode().rstrip("/")
    if {"", ".", ".."} & {*unquote(path).split("/")[1:]}:
        raise ValueError("its path has an empty part")
    return f"{url.scheme}://{url.netloc.decode().lower()}{path}"


public_url_option = setting(
    "CIUB_PUBLIC_URL",
    "--public-url",
    metavar="URL",
    callback=read_public_url,
    help="Where clients reach the server through a proxy, such as https://example.org/ciub.",
)
