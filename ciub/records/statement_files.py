"""Reading keys and signed statements from files, however they were saved."""

import json
import sys
from pathlib import Path
from typing import Final

from domain.printable import printable
from infra.proofs.signatures import Keys, is_checkpoint, public_keys_in, signed_texts_in

MAX_BYTES: Final = 2**20


class UnreadableFile(Exception):
    """A file does not hold what it should. The message names it, and says why."""

    def __init__(self, name: str, why: str) -> None:
        super().__init__(f"{printable(name)} {why}")


def read_small_text(name: str) -> str:
    """The text of a file in UTF-8, UTF-16 or UTF-32, or of standard input for `-`."""
    try:
        with sys.stdin.buffer if name == "-" else Path(name).open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise UnreadableFile(name, f"cannot be read: {error.strerror}") from None
    if len(data) > MAX_BYTES:
        raise UnreadableFile(name, f"is larger than the limit of {MAX_BYTES >> 20} MiB")
    return data.decode(json.detect_encoding(data), "replace").lstrip("\ufeff")


def read_keys(name: str) -> Keys:
    if keys := public_keys_in(read_small_text(name)):
        return keys
    raise UnreadableFile(name, "holds no Ed25519 key; save a server's /.well-known/jwks.json")


def read_signed_texts(name: str) -> list[str]:
    if texts := signed_texts_in(read_small_text(name)):
        return texts
    raise UnreadableFile(name, "holds no signed statement: a line that begins with eyJ")


def read_checkpoints(name: str) -> list[str]:
    if texts := [text for text in signed_texts_in(read_small_text(name)) if is_checkpoint(text)]:
        return texts
    raise UnreadableFile(name, "holds no signed checkpoint, such as ciub audit --server prints")
