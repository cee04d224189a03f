"""Tidying a line that a user typed: a title, a message or a reason."""

import re
import unicodedata
from typing import Final

from domain.refusals import InvalidInput

# Controls, lone surrogates, and the overrides that turn the text after them around.
_FORBIDDEN: Final = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff\u202a-\u202e\u2066-\u2069]")


def tidy_line(text: str, what: str, longest: int) -> str:
    """The text in NFC, with single spaces. Raises `InvalidInput` if it is not allowed."""
    text = " ".join(text.replace("\ufeff", "").split())
    if len(text) <= longest * 4:  # NFC shortens a text to a quarter at most
        text = unicodedata.normalize("NFC", text)
    if len(text) > longest:
        raise InvalidInput(f"{what} can have at most {longest} characters")
    if found := _FORBIDDEN.search(text):
        raise InvalidInput(f"{what} cannot hold the control character U+{ord(found[0]):04X}")
    return text
