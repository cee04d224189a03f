"""One step of a match: deciding a request, chaining its events, and applying them."""

from collections.abc import Sequence

from domain.game.moves import is_chance
from domain.game.notation import parse_move
from domain.match.commands import Play
from domain.match.decide import decide
from domain.match.entry import Entry, chain
from domain.match.evolve import replay
from domain.match.request import Request
from domain.match.state import Match
from domain.reasons import Reason
from domain.refusals import Refused, at_index


def advance(match: Match | None, request: Request, seed: bytes) -> tuple[Match, list[Entry]]:
    """The match after a request and the entries that record it. Raises `Refused` instead."""
    events = decide(match, request, seed)
    version, head = (match.version, match.head) if match else (0, None)
    entries = chain(request, events, version, head)
    return replay(entries, match), entries


def advance_by_moves(
    match: Match, requests: Sequence[Request], seed: bytes
) -> tuple[Match, list[Entry]]:
    """Like `advance`, for moves that count all or not at all.

    Only the last may throw or draw, or else a refusal would tell of dice that are yet to come.
    """
    entries: list[Entry] = []
    for index, request in enumerate(requests):
        assert isinstance(request.command, Play)
        with at_index(index):
            match, caused = advance(match, request, seed)
            if index < len(requests) - 1 and is_chance(parse_move(move := request.command.move)):
                raise Refused(Reason.CHANCE_MOVE_NOT_LAST, move=move)
        entries += caused
    return match, entries
