"""The ways of leaving a game early."""

from collections.abc import Mapping
from enum import StrEnum
from typing import Final

from domain.game import events
from domain.match.events import Event


class Departure(StrEnum):
    """How a player left a game before its end."""

    RESIGNED = "RESIGNED"
    TIMED_OUT = "TIMED_OUT"
    EXPELLED = "EXPELLED"


DEPARTURES: Final[Mapping[type[Event], Departure]] = {
    events.PlayerResigned: Departure.RESIGNED,
    events.PlayerTimedOut: Departure.TIMED_OUT,
    events.PlayerExpelled: Departure.EXPELLED,
}
