"""Opaque cursors for places in lists."""

import base64
from typing import Final, TypeVar

import msgspec

from domain.match.ids import MatchId
from domain.reasons import Reason
from domain.refusals import Refused

T = TypeVar("T")

RESULTS: Final = "results"


def encode_cursor(kind: str, place: object) -> str:
    """An opaque cursor for a place in a list. `kind` names the list."""
    return base64.urlsafe_b64encode(msgspec.json.encode([kind, place])).decode().rstrip("=")


def decode_cursor(kind: str, cursor: str | None, shape: type[T]) -> T | None:
    """The place that `encode_cursor` was given, or None without a cursor.

    Raises `Refused` if the cursor is malformed, or is of another kind of list.
    """
    if cursor is None:
        return None
    try:
        text = base64.urlsafe_b64decode(cursor + "==")
        found, place = msgspec.json.decode(text, type=tuple[str, msgspec.Raw])
        if found == kind and b"\\u0000" not in text:
            return msgspec.json.decode(place, type=shape)
    except (ValueError, RecursionError, msgspec.DecodeError):
        pass
    raise Refused(Reason.UNKNOWN_CURSOR, cursor=cursor)


def result_cursor(match_id: MatchId) -> str:
    return encode_cursor(RESULTS, match_id)


def result_before(cursor: str | None) -> MatchId | None:
    """The last result that a reader with this cursor has. Raises `Refused`."""
    return decode_cursor(RESULTS, cursor, MatchId)
