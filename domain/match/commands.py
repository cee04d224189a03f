"""What can be asked of a match.

A command is stored with its first event, so a repeated request can be recognised and a verifier
can decide it again. These shapes are therefore for ever too.
"""

from typing import TypeAlias

from domain.match.ids import MatchId, PlayerId
from domain.match.options import BotLevel, Options
from domain.value import Value


class _Command(Value, frozen=True, tag_field="name"):
    pass


class Create(_Command, frozen=True, tag="create"):
    options: Options
    rematch_of: MatchId | None = None


class Join(_Command, frozen=True, tag="join"):
    entropy: str = ""


class AddBot(_Command, frozen=True, tag="add-bot"):
    level: BotLevel


class Leave(_Command, frozen=True, tag="leave"):
    """Leave a lobby. The host's leaving cancels it."""


class RemovePlayer(_Command, frozen=True, tag="remove-player"):
    player: PlayerId


class Start(_Command, frozen=True, tag="start"):
    entropy: str = ""


class Play(_Command, frozen=True, tag="play"):
    """`move` is in its one spelling, as `str(move)` gives it."""

    move: str


class Cancel(_Command, frozen=True, tag="cancel"):
    """From the host, of a lobby. From the server, on an operator's word, of any live match."""


class Expire(_Command, frozen=True, tag="expire"):
    """From the server: close an idle lobby."""


class TimeOut(_Command, frozen=True, tag="time-out"):
    """From the server: the player on turn is past the deadline."""


class RestartClock(_Command, frozen=True, tag="restart-clock"):
    """From the server, after it was down."""


Command: TypeAlias = (
    Create
    | Join
    | AddBot
    | Leave
    | RemovePlayer
    | Start
    | Play
    | Cancel
    | Expire
    | TimeOut
    | RestartClock
)
