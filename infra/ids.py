"""Making new ids, and reading those that users type."""

import re
import unicodedata
import uuid
from typing import Final
from urllib.parse import unquote

from domain.match.ids import MatchId, PlayerId, TournamentId

# Nothing has these ids, so a search for a malformed id finds nothing.
NO_PLAYER: Final = PlayerId("nobody")
NO_MATCH: Final = MatchId("nothing")
NO_TOURNAMENT: Final = TournamentId("nothing")

MAX_PASTE: Final = 2000

_UUID: Final = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}")


def new_id() -> str:
    return str(uuid.uuid4())


def parse_id(text: str) -> str | None:
    """The id as it is stored, or None if it is no UUID. Letter case and padding do not matter."""
    text = text.strip().lower()
    return text if _UUID.fullmatch(text) else None


def plain_paste(text: str) -> str:
    """Pasted text in lower case, without a redirector's escapes or wide characters."""
    return unicodedata.normalize("NFKC", unquote(unquote(text[:MAX_PASTE]))).lower()


def match_id_in_link(pasted: str) -> MatchId | None:
    """The match that a pasted link to the web page shows, or None."""
    found = re.search(f"matches/({_UUID.pattern})", plain_paste(pasted))
    return MatchId(found[1]) if found else None


def parse_match_id(text: str) -> MatchId | None:
    return MatchId(found) if (found := parse_id(text)) else None


def parse_player_id(text: str) -> PlayerId | None:
    return PlayerId(found) if (found := parse_id(text)) else None


def parse_tournament_id(text: str) -> TournamentId | None:
    """The id in this text, which is one or is a link to the tournament."""
    linked = re.search(f"tournaments/({_UUID.pattern})", plain_paste(text))
    return TournamentId(found) if (found := linked[1] if linked else parse_id(text)) else None
