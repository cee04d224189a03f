"""Finding the records in a file: one, or one a line, gzipped or not, however it was saved."""

import codecs
import gzip
import io
import json
import re
import sys
import zlib
from collections.abc import Generator, Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Final, NamedTuple

import msgspec

from domain.record.reader import MAX_RECORD_BYTES, UnreadableRecord

_CHUNK: Final = 2**20
_GZIP: Final = b"\x1f\x8b"
_HOLDS_LINES: Final = re.compile(r'\A\W*\{\s*"(cursor|record)"|\}\s*\n\{')


class Found(NamedTuple):
    """A record's bytes, not yet read. `line` is None if it is all of its file."""

    record: bytes
    line: int | None = None


class RecordLine(msgspec.Struct):
    """A line of /records.ndjson, or of an export."""

    cursor: str
    record: msgspec.Raw


def records_in(name: str) -> Generator[Found, None, None]:
    """The records in a file, or in standard input for `-`. Raises `UnreadableRecord`.

    Of a huge record, it reads just enough for `read_record` to refuse it.
    """
    with _unpacked(name) as file:
        start = file.read(_CHUNK)
        encoding = json.detect_encoding(start)
        if not _HOLDS_LINES.search(start.decode(encoding, "replace")):
            yield Found(start + file.read(MAX_RECORD_BYTES + 1 - len(start)))
            return
        chunks = chain([start], iter(partial(file.read1, _CHUNK), b""))
        for line, text in _documents(_lines(codecs.iterdecode(chunks, encoding, "replace"))):
            yield Found(_unwrapped(text.encode()), line)


def only_record_in(name: str) -> bytes:
    with closing(records_in(name)) as records:
        first = next(records)
        if next(records, None):
            raise UnreadableRecord("the file holds several matches; give one of its lines")
    return first.record


@contextmanager
def _unpacked(name: str) -> Iterator[io.BufferedIOBase]:
    try:
        with ExitStack() as files:
            raw = sys.stdin.buffer if name == "-" else files.enter_context(Path(name).open("rb", 0))
            file = io.BufferedReader(raw)  # type: ignore[type-var]
            files.callback(file.detach)  # or it would close standard input
            yield gzip.GzipFile(fileobj=file) if file.peek(2).startswith(_GZIP) else file
    except EOFError:
        raise UnreadableRecord("the file is truncated: its gzip data stops halfway") from None
    except (gzip.BadGzipFile, zlib.error) as error:
        raise UnreadableRecord(f"the file's gzip data is damaged: {error}") from None
    except OSError as error:
        raise UnreadableRecord(f"the file cannot be read: {error.strerror}") from None


def _lines(pieces: Iterable[str]) -> Iterator[str]:
    unfinished = ""
    for piece in pieces:
        *whole, last = piece.split("\n")
        for ending in whole:
            yield unfinished + ending
            unfinished = ""
        unfinished = _bounded(unfinished + last)
    yield unfinished


def _documents(lines: Iterable[str]) -> Iterator[tuple[int, str]]:
    """Each JSON object with its line's number. One that was indented runs to its closing line."""
    numbered = enumerate(lines, start=1)
    for number, line in numbered:
        text = line.strip().lstrip("\ufeff")
        if text == "{":
            for _, further in numbered:
                text += further
                if _bounded(text) and further.rstrip() == "}":
                    break
        if text:
            yield number, text


def _bounded(text: str) -> str:
    if len(text) > MAX_RECORD_BYTES:
        raise UnreadableRecord(f"a record is larger than the limit of {MAX_RECORD_BYTES >> 20} MiB")
    return text


def _unwrapped(document: bytes) -> bytes:
    """The record in a line of an export. Anything else stays as it is, for `read_record`."""
    try:
        return bytes(msgspec.json.decode(document, type=RecordLine).record)
    except (msgspec.DecodeError, RecursionError):
        return document
