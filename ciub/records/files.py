"""Finding the records in a file: one, or one a line, gzipped or not."""

import gzip
import io
import re
import sys
import zlib
from collections.abc import Generator, Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import Annotated, Final, NamedTuple

import msgspec

from domain.record.reader import HOW_TO_SAVE_SEVERAL, MAX_RECORD_BYTES, UnreadableRecord

MOST_GZIP_RATIO: Final = 100  # records shrink to about a sixth
FREE_BYTES: Final = 2**22  # that a gzipped file may unpack to, however small it is

_CHUNK: Final = 2**16
_GZIP: Final = b"\x1f\x8b"
_END_OF_DOCUMENT: Final = re.compile(
    rb"""\} [ \t]*+ [\r\n] \s*+       # a brace that ends a line, and then
    (?: (?<=[\r\n]) (?=[^,\]}])       # an unindented line that cannot continue the JSON,
      | (?=\{"cursor") )              # or a line of an export
    """,
    re.VERBOSE,
)


class Found(NamedTuple):
    """The bytes for `read_record`. `line` is None if it is all of its file."""

    record: bytes
    line: int | None = None


class RecordLine(msgspec.Struct):
    """A line of /records.ndjson, or of an export."""

    cursor: Annotated[str, msgspec.Meta(max_length=200)]
    record: msgspec.Raw


class _Counted(io.RawIOBase):
    """A file, and how much of it has been read. Standard input cannot tell that."""

    def __init__(self, file: io.BufferedIOBase) -> None:
        self.count = 0
        self._file = file

    def read(self, size: int = -1) -> bytes:
        self.count += len(data := self._file.read(size))
        return data


class _Gunzipped(gzip.GzipFile):
    """Gzipped data that may unpack only to `MOST_GZIP_RATIO` times its size."""

    def __init__(self, file: io.BufferedIOBase) -> None:
        self._packed = _Counted(file)
        super().__init__(fileobj=self._packed, mode="rb")

    def read(self, size: int | None = -1) -> bytes:
        data = super().read(size)
        if self.tell() > FREE_BYTES + MOST_GZIP_RATIO * self._packed.count:
            raise UnreadableRecord(
                f"the file unpacks to more than the limit of {MOST_GZIP_RATIO} times its size"
            )
        return data


def records_in(name: str) -> Generator[Found, None, None]:
    """The records in a file, or in standard input for `-`. Raises `UnreadableRecord`."""
    line, rest = 1, b""
    with _unpacked(name) as file:
        # A long document is read in growing steps, since each step copies all of it.
        while more := file.read(min(max(_CHUNK, len(rest)), MAX_RECORD_BYTES + 1 - len(rest))):
            start, resume, rest = 0, max(rest.rfind(b"}"), 0), rest + more
            for boundary in _END_OF_DOCUMENT.finditer(rest, resume):
                document, start = rest[start : boundary.end()], boundary.end()
                yield Found(document, line + _line_ends_before(document))
                line += _line_ends_in(document)
            rest = rest[start:]
    if len(rest) > MAX_RECORD_BYTES:
        too_large = f"a record is larger than the limit of {MAX_RECORD_BYTES >> 20} MiB"
        raise UnreadableRecord(f"{too_large}; {HOW_TO_SAVE_SEVERAL}")
    yield Found(rest, line if line > 1 else None)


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
            yield _Gunzipped(file) if file.peek(2).startswith(_GZIP) else file
    except EOFError:
        raise UnreadableRecord("the file is truncated: its gzip data stops halfway") from None
    except (gzip.BadGzipFile, zlib.error) as error:
        raise UnreadableRecord(f"the file's gzip data is damaged: {error}") from None
    except OSError as error:
        raise UnreadableRecord(f"the file cannot be read: {error.strerror}") from None


def _line_ends_in(text: bytes) -> int:
    return text.count(b"\n") + text.count(b"\r") - text.count(b"\r\n")


def _line_ends_before(document: bytes) -> int:
    """How many lines end in the white space that a document begins with."""
    return _line_ends_in(document.removesuffix(document.lstrip()))
