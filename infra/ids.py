"""Making new ids, and reading those that users type."""

import re
import uuid
from typing import Final

from domain.match.ids import MatchId, PlayerId

# No player has this id, so a search for a malformed id finds nothing.
NO_PLAYER: Final = PlayerId("nobody")

_UUID: Final = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}")


def new_id() -> str:
    return str(uuid.uuid4())


def parse_id(text: str) -> str | None:
    """The id as it is stored, or None if it is no UUID. Letter case and padding do not matter."""
    text = text.strip().lower()
    return text if _UUID.fullmatch(text) else None


def parse_match_id(text: str) -> MatchId | None:
    return MatchId(found) if (found := parse_id(text)) else None


def parse_player_id(text: str) -> PlayerId | None:
    return PlayerId(found) if (found := parse_id(text)) else None
