"""The ids of matches and players. Both are UUIDs in lower case, and mypy keeps them apart."""

from typing import NewType

MatchId = NewType("MatchId", str)
PlayerId = NewType("PlayerId", str)
