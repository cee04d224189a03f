"""A command together with everything impure that deciding it needs."""

from datetime import datetime
from typing import Final

from domain.match.commands import Command
from domain.match.ids import MatchId, PlayerId
from domain.refusals import InvalidInput
from domain.value import Value

MAX_REQUEST_ID_LENGTH: Final = 128


class Request(Value, frozen=True):
    """`actor` is None when the server itself asks: its clock, or an operator."""

    match_id: MatchId
    command: Command
    actor: PlayerId | None
    at: datetime
    request_id: str | None = None


def check_request_id(request_id: str | None) -> None:
    if request_id is None:
        return
    if not (0 < len(request_id) <= MAX_REQUEST_ID_LENGTH and request_id.isprintable()):
        raise InvalidInput(f"requestId must be 1 to {MAX_REQUEST_ID_LENGTH} printable characters")
