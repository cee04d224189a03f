"""The ids of matches, players and tournaments. All are lower-case UUIDs; mypy keeps them apart."""

from typing import NewType

MatchId = NewType("MatchId", str)
PlayerId = NewType("PlayerId", str)
TournamentId = NewType("TournamentId", str)
