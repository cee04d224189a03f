"""A command together with everything impure that deciding it needs."""

from datetime import datetime
from typing import Final

from domain.match.commands import Command
from domain.match.ids import MatchId, PlayerId
from domain.match.versions import Versions
from domain.reasons import Reason
from domain.refusals import Refused
from domain.value import Value

MAX_REQUEST_ID_LENGTH: Final = 128


class Request(Value, frozen=True):
    """A command with who sent it and when.

    `actor` is None when the server itself asks: its clock, or an operator. `versions` is what a
    creation pins, if not the current ones.
    """

    match_id: MatchId
    command: Command
    actor: PlayerId | None
    at: datetime
    request_id: str | None = None
    versions: Versions | None = None


def check_request_id(request_id: str | None) -> None:
    if request_id is None:
        return
    if not (0 < len(request_id) <= MAX_REQUEST_ID_LENGTH and request_id.isprintable()):
        raise Refused(Reason.BAD_REQUEST_ID, most=MAX_REQUEST_ID_LENGTH)
