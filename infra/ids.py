"""Identifiers of matches, players and tokens."""

import re
import uuid
from typing import Final

_UUID: Final = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}")


def new_id() -> str:
    return str(uuid.uuid4())


def parse_id(text: str) -> str | None:
    """The id as it is stored, or None if nothing can have it. Letter case and padding are free."""
    text = text.strip().lower()
    return text if _UUID.fullmatch(text) else None
