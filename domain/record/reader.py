"""Reading a record from bytes that anyone may have written, saved or reformatted."""

import json
import math
from collections import Counter
from typing import Any, Final

import msgspec

from domain.record.record import FORMAT, FORMAT_VERSION, Record
from domain.refusals import quoted

MAX_RECORD_BYTES: Final = 64 * 2**20
# Tiny values cost far more in memory than in a file, so their number has a limit of its own.
MAX_RECORD_VALUES: Final = 4_000_000

HOW_TO_SAVE_SEVERAL: Final = "several records go one a line, in UTF-8"


class UnreadableRecord(Exception):
    """A file cannot be read as a record. The message says why, for the user."""


def read_record(raw: bytes) -> Record:
    """Parses a record, or a line of an export, without verifying it. Raises `UnreadableRecord`."""
    if len(raw) > MAX_RECORD_BYTES:
        raise UnreadableRecord(f"the file is larger than the limit of {MAX_RECORD_BYTES >> 20} MiB")
    if raw.count(b",") > MAX_RECORD_VALUES:
        raise UnreadableRecord(f"the file has more than {MAX_RECORD_VALUES:,} values")
    try:
        document = json.loads(
            raw, object_pairs_hook=_object, parse_float=_number, parse_constant=_number
        )
        return msgspec.json.decode(msgspec.json.encode(_record_in(document)), type=Record)
    except RecursionError:
        raise UnreadableRecord("the JSON is nested too deeply to be a record") from None
    except msgspec.ValidationError as error:
        raise UnreadableRecord(f"the record is malformed: {error}") from None
    except json.JSONDecodeError as error:
        raise UnreadableRecord(_why_not_json(error)) from None
    except UnicodeError as error:
        raise UnreadableRecord(_why_not_text(error)) from None
    except ValueError:
        raise UnreadableRecord("the JSON has a number that is out of range") from None


def _record_in(document: object) -> object:
    """The record that a JSON document is or wraps, if it has this release's format."""
    match document:
        case {"format": name, "formatVersion": int() | float() as version} if name == FORMAT:
            if version == FORMAT_VERSION:
                return document
            raise UnreadableRecord(
                f"the record has format version {version}, "
                f"and this release of ciub reads version {FORMAT_VERSION}"
            )
        case {"record": record}:
            return _record_in(record)
        case list():
            raise UnreadableRecord(
                "this is a JSON array, not a ciub record: jq -c '.[]' writes its items one a line"
            )
    raise UnreadableRecord(
        f'this is not a ciub record: it lacks "format": "{FORMAT}" with a "formatVersion"'
    )


def _why_not_json(error: json.JSONDecodeError) -> str:
    text, rest = error.doc.strip(), error.doc[error.pos :]
    if not text:
        return "the file is empty"
    if not text.startswith(("{", "[")):
        return f"this is not a ciub record: it is no JSON object, and begins {quoted(text, 16)}"
    if error.msg == "Extra data":
        return f"the JSON has trailing characters, {quoted(rest, 16)}; {HOW_TO_SAVE_SEVERAL}"
    if error.msg.startswith("Unterminated") or not ("}" in rest or "]" in rest):
        return "the file is truncated: its JSON stops halfway"
    return f"the file's JSON is malformed: {error.msg}: character {error.pos}"


def _why_not_text(error: UnicodeError) -> str:
    if isinstance(error, UnicodeEncodeError):
        return "the file's JSON is malformed: a string has a lone surrogate"
    if str(error).endswith(("truncated data", "unexpected end of data")):
        return "the file is truncated: it stops inside a character"
    return "the file is not text in UTF-8, UTF-16 or UTF-32"


def _number(literal: str) -> int | float:
    """1.0 is 1, as in RFC 8785. Raises `ValueError` for a number that is not finite."""
    number = float(literal)
    if not math.isfinite(number):
        raise ValueError(literal)
    return int(number) if number.is_integer() else number


def _object(members: list[tuple[str, Any]]) -> dict[str, Any]:
    """Refuses a member that is named twice, since programs differ on which one counts."""
    found = dict(members)
    if len(found) < len(members):
        [(name, _)] = Counter(name for name, _ in members).most_common(1)
        raise UnreadableRecord(f"an object has two members named {quoted(name)}")
    return found
