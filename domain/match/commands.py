"""The commands that a match accepts.

A command is stored with its first event, so a repeated request can be recognised and a verifier can
decide it again. So these shapes, like those of events, must never change.
"""

from typing import TypeAlias

from domain.match.ids import MatchId, PlayerId, TournamentId
from domain.match.options import BotLevel, Options
from domain.value import Value


class _Command(Value, frozen=True, tag_field="name"):
    """The base of all commands. Each is stored with its tag under `name`."""


class Create(_Command, frozen=True, tag="create"):
    """Open a lobby, with the sender as its host."""

    options: Options
    rematch_of: MatchId | None = None


class Arrange(_Command, frozen=True, tag="arrange"):
    """Open a table with a seat reserved for each of `players`, and the sender as its organiser.

    `entropy` is the sender's, if they are among them. Without `open_seconds`, it closes as a lobby.
    """

    options: Options
    players: tuple[PlayerId, ...]
    entropy: str = ""
    open_seconds: int | None = None


class Pair(_Command, frozen=True, tag="pair"):
    """From the server: start a tournament's match, with the `entropy` that its players gave."""

    options: Options
    players: tuple[PlayerId, ...]
    entropy: tuple[str, ...]
    organizer: PlayerId
    tournament: TournamentId
    round: int


class Join(_Command, frozen=True, tag="join"):
    """Take a seat in a lobby. `entropy` is the player's share in the match's luck."""

    entropy: str = ""


class AddBot(_Command, frozen=True, tag="add-bot"):
    """From the host: seat one of the server's bots."""

    level: BotLevel


class Leave(_Command, frozen=True, tag="leave"):
    """Leave a lobby. That cancels it if the sender is the host, or the table is arranged."""


class Decline(_Command, frozen=True, tag="decline"):
    """Turn down a seat that is kept for the sender, and so cancel the match."""


class RemovePlayer(_Command, frozen=True, tag="remove-player"):
    """From the host: remove a player from the lobby, who then cannot join it again."""

    player: PlayerId


class Start(_Command, frozen=True, tag="start"):
    """From the host: start the game. `entropy` is the host's share in the match's luck."""

    entropy: str = ""


class Play(_Command, frozen=True, tag="play"):
    """Make a move. `move` is its standard notation, as `str(move)` gives it."""

    move: str


class GiveTime(_Command, frozen=True, tag="give-time"):
    """From an opponent: add one turn's time to the clock of the player on turn."""


class Cancel(_Command, frozen=True, tag="cancel"):
    """Cancel a lobby, as its host or organiser; or, from the server, any live match."""


class Expire(_Command, frozen=True, tag="expire"):
    """From the server: close an idle lobby."""


class TimeOut(_Command, frozen=True, tag="time-out"):
    """From the server: put the player on turn out of the game, since the deadline has passed."""


class RestartClock(_Command, frozen=True, tag="restart-clock"):
    """From the server: give the player on turn a fresh clock, after an outage."""


class Expel(_Command, frozen=True, tag="expel"):
    """From the server, for a moderator: take a player out of a lobby or a running game."""

    player: PlayerId


Creation: TypeAlias = Create | Arrange | Pair

Command: TypeAlias = (
    Creation
    | Join
    | AddBot
    | Leave
    | Decline
    | RemovePlayer
    | Start
    | Play
    | GiveTime
    | Cancel
    | Expire
    | TimeOut
    | RestartClock
    | Expel
)
