"""Media types: what a request holds, and what its sender wants back."""

from functools import lru_cache
from typing import Final, NamedTuple

JSON: Final = "application/json"
GRAPHQL_JSON: Final = "application/graphql-response+json"
EVENT_STREAM: Final = "text/event-stream"
HTML: Final = "text/html"


class Accepted(NamedTuple):
    """The media types to answer a client in."""

    best: str  # for a query or a mutation
    json: str  # for an answer that is no stream
    takes_event_stream: bool
    takes_html: bool


@lru_cache(64)
def accepted(header: str) -> Accepted:
    """Reads an Accept header.

    A client that accepts nothing that we have gets plain JSON, as the standard allows.
    """
    quality: dict[str, float] = {}
    for part in header.lower().split(","):
        name, parameters = parse_media_type(part)
        try:
            quality[name] = float(parameters.get("q", 1))
        except ValueError:
            quality[name] = 1
    # Of equals, `max` takes the first: the client's own order, and a stream last.
    offered = [name for name in quality if name in (JSON, GRAPHQL_JSON) and quality[name] > 0]
    json = max(offered, key=quality.__getitem__, default=JSON)
    stream = quality.get(EVENT_STREAM, 0)
    best = EVENT_STREAM if stream > quality.get(json, 0) else json
    return Accepted(best, json, stream > 0, quality.get(HTML, 0) > 0)


def parse_media_type(text: str) -> tuple[str, dict[str, str]]:
    """The name and the parameters of a media type, in lower case."""
    name, *parameters = text.lower().split(";")
    pairs = (parameter.partition("=") for parameter in parameters)
    return name.strip(), {key.strip(): value.strip(' "') for key, _, value in pairs}
