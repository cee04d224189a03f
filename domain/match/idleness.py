"""When a lobby in which nothing happens is closed."""

from datetime import datetime, timedelta
from typing import Final

from domain.match.state import Match

LONG_TURN: Final = timedelta(hours=1)


def closing_time(lobby: Match, idle_time: timedelta) -> datetime:
    """When an idle lobby closes. It stays open for at least one turn's time."""
    if lobby.arrangement and lobby.arrangement.closes_at:
        return lobby.arrangement.closes_at
    turn = timedelta(seconds=lobby.options.turn_seconds)
    return lobby.updated_at + (max(idle_time, turn) if turn > LONG_TURN else idle_time)
