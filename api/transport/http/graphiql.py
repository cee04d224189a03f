"""GraphiQL, for a browser that opens /graphql."""

import base64
import hashlib
import html
import re
from functools import cache
from importlib.resources import files

from starlette.responses import HTMLResponse


def graphiql_page() -> HTMLResponse:
    page, policy = _page()
    return HTMLResponse(page, headers={"Content-Security-Policy": policy, "Vary": "Accept"})


@cache
def _page() -> tuple[str, str]:
    """The page's HTML and its Content-Security-Policy."""
    folder = files(__package__)
    example = html.escape((folder / "first_match.graphql").read_text("utf-8"))
    page = (folder / "graphiql.html").read_text("utf-8").replace("{{first match}}", example)
    scripts = " ".join(map(_hash_source, re.findall(r"<script>(.*?)</script>", page, re.DOTALL)))
    libraries = " ".join(re.findall(r'<script [^>]*src="([^"]+)"', page))
    policy = f"script-src {scripts} {libraries}; base-uri 'none'; frame-ancestors 'none'"
    return page, policy


def _hash_source(script: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()}'"
