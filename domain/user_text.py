"""Tidying a line that a user typed: a title, a message or a reason."""

import re
import unicodedata
from typing import Final

from domain.reasons import Reason
from domain.refusals import Refused

# Controls, lone surrogates, and the overrides that turn the text after them around.
_FORBIDDEN: Final = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff\u202a-\u202e\u2066-\u2069]")


def tidy_line(text: str, what: str, longest: int) -> str:
    """The text in NFC, with single spaces. Raises `Refused` if it is not allowed."""
    text = " ".join(text.replace("\ufeff", "").split())
    if len(text) <= longest * 4:  # NFC shortens a text to a quarter at most
        text = unicodedata.normalize("NFC", text)
    if len(text) > longest:
        raise Refused(Reason.TEXT_TOO_LONG, field=what, most=longest)
    if found := _FORBIDDEN.search(text):
        raise Refused(Reason.CONTROL_CHARACTER, field=what, character=f"U+{ord(found[0]):04X}")
    return text
