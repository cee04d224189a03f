"""One step of a match: deciding a request, chaining its events, and applying them."""

from domain.match.decide import decide
from domain.match.entry import Entry, chain
from domain.match.evolve import replay
from domain.match.request import Request
from domain.match.state import Match


def advance(match: Match | None, request: Request, seed: bytes) -> tuple[Match, list[Entry]]:
    """The match after a request and the entries that record it. Raises `Refused` instead."""
    events = decide(match, request, seed)
    version, head = (match.version, match.head) if match else (0, None)
    entries = chain(request, events, version, head)
    return replay(entries, match), entries
