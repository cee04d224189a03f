"""Reading a small file whole: settings, keys or signed statements."""

import sys
from contextlib import suppress
from pathlib import Path
from typing import Final

from domain.printable import printable

MAX_BYTES: Final = 2**20


class UnreadableFile(Exception):
    """A file does not hold what it should. The message names it, and says why."""

    def __init__(self, name: str, why: str) -> None:
        super().__init__(f"{printable(name)} {why}")


def read_small_file(name: str) -> bytes:
    """The bytes of a file, or of standard input for `-`. Raises `UnreadableFile`."""
    try:
        with sys.stdin.buffer if name == "-" else Path(name).open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise UnreadableFile(name, f"cannot be read: {error.strerror}") from None
    if len(data) > MAX_BYTES:
        raise UnreadableFile(name, f"is larger than the limit of {MAX_BYTES >> 20} MiB")
    return data


def read_small_text(name: str) -> str:
    """The same as text, which must be UTF-8 and hold no NUL."""
    with suppress(UnicodeDecodeError):
        if "\0" not in (text := read_small_file(name).decode("utf-8-sig")):
            return text
    raise UnreadableFile(name, "is not UTF-8 text; save it as that")
