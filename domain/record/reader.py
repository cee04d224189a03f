"""Reading a record from bytes that anyone may have written, saved or reformatted."""

import json
from collections import Counter
from typing import Any, Final

import msgspec

from domain.record.record import FORMAT, FORMAT_VERSION, Record
from domain.refusals import quoted

MAX_RECORD_BYTES: Final = 64 * 2**20
# Tiny values cost far more in memory than in a file, so their number has a limit of its own.
MAX_RECORD_VALUES: Final = 4_000_000

_PACKED: Final = {b"\x1f\x8b": "gzip", b"PK\x03\x04": "zip"}


class UnreadableRecord(Exception):
    """A file cannot be read as a record. The message says why, for the user."""


class _Label(msgspec.Struct, rename="camel"):
    """The two members that every version of the format has. The others are skipped unread."""

    format: str | None = None
    format_version: int | float | None = None


def read_record(raw: bytes) -> Record:
    """Parses a record without verifying it. Raises `UnreadableRecord`."""
    if len(raw) > MAX_RECORD_BYTES:
        raise UnreadableRecord(f"the file is larger than the limit of {MAX_RECORD_BYTES >> 20} MiB")
    text = _as_utf8(raw).strip()
    try:
        _check_label(text)
        if text.count(b",") > MAX_RECORD_VALUES:
            raise UnreadableRecord(f"the file has more than {MAX_RECORD_VALUES:,} values")
        return msgspec.json.decode(_unambiguous(text), type=Record)
    except RecursionError:
        raise UnreadableRecord("the JSON is nested too deeply to be a record") from None
    except msgspec.ValidationError as error:
        raise UnreadableRecord(f"the record is malformed: {error}") from None
    except msgspec.DecodeError as error:
        if "truncated" in str(error):
            raise UnreadableRecord("the file is truncated: its JSON stops halfway") from None
        raise UnreadableRecord(str(error).replace("JSON is", "the file's JSON is")) from None


def _as_utf8(raw: bytes) -> bytes:
    for magic, packing in _PACKED.items():
        if raw.startswith(magic):
            raise UnreadableRecord(f"this is a {packing} file: unpack it first")
    if raw.startswith(b"SQLite format 3"):
        raise UnreadableRecord("this is a database, not a record: ciub audit checks databases")
    try:
        return raw.decode(json.detect_encoding(raw)).lstrip("\ufeff").encode()
    except UnicodeDecodeError as error:
        if error.reason in ("truncated data", "unexpected end of data"):
            raise UnreadableRecord("the file is truncated: it stops inside a character") from None
        raise UnreadableRecord("the file is not text in UTF-8, UTF-16 or UTF-32") from None


def _check_label(text: bytes) -> None:
    if not text:
        raise UnreadableRecord("the file is empty")
    if not text.startswith((b"{", b"[")):
        raise UnreadableRecord("this is not a ciub record: the file is not a JSON object")
    try:
        label = msgspec.json.decode(text, type=_Label)
    except msgspec.ValidationError:
        msgspec.json.decode(text, type=msgspec.Raw)  # broken JSON is the better explanation
        label = _Label()
    if label.format != FORMAT or label.format_version is None:
        raise UnreadableRecord(
            f'this is not a ciub record: it lacks "format": "{FORMAT}" with a "formatVersion"'
        )
    if label.format_version != FORMAT_VERSION:
        raise UnreadableRecord(
            f"the record has format version {label.format_version}, "
            f"and this release of ciub reads version {FORMAT_VERSION}"
        )


def _unambiguous(text: bytes) -> bytes:
    """The same JSON with 1.0 as 1, as in RFC 8785. A member that is named twice is refused."""
    document = msgspec.json.Decoder(float_hook=_number).decode(text)
    compact = msgspec.json.encode(document)
    if compact != text:
        json.loads(text, object_pairs_hook=_refuse_repeats, parse_int=str)
    return compact


def _number(literal: str) -> int | float:
    number = float(literal)
    return int(number) if number.is_integer() else number


def _refuse_repeats(members: list[tuple[str, Any]]) -> None:
    if len(dict(members)) < len(members):
        [(name, _)] = Counter(name for name, _ in members).most_common(1)
        raise UnreadableRecord(f"an object has two members named {quoted(name)}")
