"""Pages of a list, and the cursors between them."""

import base64
from collections.abc import Callable, Sequence
from typing import Annotated, Final, TypeVar

import msgspec
import strawberry
from strawberry import argument, field

from domain.refusals import InvalidInput, quoted

T = TypeVar("T")

MAX_PAGE: Final = 100

First = Annotated[int, argument(description=f"How many to return: 0 to {MAX_PAGE}.")]
After = Annotated[str | None, argument(description="The `endCursor` of the page before.")]

# What a cursor's number may be, so that no cursor can overflow a database's integer.
Count = Annotated[int, msgspec.Meta(ge=0, le=2**62)]


@strawberry.type(description="Where a page ends.")
class PageInfo:
    has_next_page: bool = field(description="Whether more follows.")
    end_cursor: str | None = field(description="Pass it as `after`. Null on an empty page.")


def page_of(
    kind: str, rows: Sequence[T], first: int, place: Callable[[T], object]
) -> tuple[Sequence[T], PageInfo]:
    """The rows to show, and where they end. `rows` has more than `first` if a page follows."""
    page = rows[:first]
    end_cursor = encode_cursor(kind, place(page[-1])) if page else None
    return page, PageInfo(has_next_page=len(rows) > first, end_cursor=end_cursor)


def check_page_size(first: int, most: int = MAX_PAGE) -> None:
    if not 0 <= first <= most:
        raise InvalidInput(f"first must be from 0 to {most}, not {first}")


def encode_cursor(kind: str, place: object) -> str:
    """An opaque cursor for a place in a list. `kind` names the list."""
    return base64.urlsafe_b64encode(msgspec.json.encode([kind, place])).decode().rstrip("=")


def decode_cursor(kind: str, cursor: str | None, shape: type[T]) -> T | None:
    """The place that `encode_cursor` was given, or None without a cursor.

    Raises `InvalidInput` if the cursor is malformed, or is of another kind of list.
    """
    if cursor is None:
        return None
    try:
        text = base64.urlsafe_b64decode(cursor + "==")
        found, place = msgspec.json.decode(text, type=tuple[str, msgspec.Raw])
        if found == kind and b"\\u0000" not in text:
            return msgspec.json.decode(place, type=shape)
    except (ValueError, RecursionError, msgspec.DecodeError):
        pass
    raise InvalidInput(f"after: {quoted(cursor)} is not a cursor of this list")
