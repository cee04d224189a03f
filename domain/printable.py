"""Making a stranger's text safe to show on one line of a terminal or a log."""


def printable(text: str, limit: int = 1000) -> str:
    """The text cut to `limit` characters, with the unprintable ones escaped."""
    if len(text) > limit:
        text = text[:limit] + "..."
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)
