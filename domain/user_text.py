"""Tidying a line that a user typed: a title, a message or a reason."""

import re
import unicodedata
from typing import Final

from domain.reasons import Reason
from domain.refusals import Refused

# Controls, lone surrogates, and the overrides that turn the text after them around.
_FORBIDDEN: Final = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff\u202a-\u202e\u2066-\u2069]")


# Spaces, the blank of Braille, and Unicode's default ignorable code points.
_INVISIBLE: Final = re.compile(
    "[ \u2800\xad\u034f\u061c\u115f\u1160\u17b4\u17b5\u180b-\u180f\u200b-\u200f\u2060-\u206f"
    "\u3164\ufe00-\ufe0f\uffa0\ufff0-\ufffb\U0001bca0-\U0001bca3\U0001d173-\U0001d17a"
    "\U000e0000-\U000e0fff]*"
)


def tidy_line(text: str, what: str, longest: int) -> str:
    """The text in NFC, with single spaces, or empty if it shows nothing. Raises `Refused`."""
    text = " ".join(text.replace("\ufeff", "").split())
    if len(text) <= longest * 4:  # NFC shortens a text to a quarter at most
        text = unicodedata.normalize("NFC", text)
    if len(text) > longest:
        raise Refused(Reason.TEXT_TOO_LONG, field=what, most=longest)
    if found := _FORBIDDEN.search(text):
        raise Refused(Reason.CONTROL_CHARACTER, field=what, character=f"U+{ord(found[0]):04X}")
    return "" if _INVISIBLE.fullmatch(text) else text
