"""Pages of a list, and the cursors between them."""

from collections.abc import Awaitable, Callable, Sequence
from datetime import datetime
from typing import Annotated, Any, Final, Generic, NamedTuple, Self, TypeAlias, TypeVar

import msgspec
import strawberry
from strawberry import argument, field

from api.common.fields import resolver
from domain.reasons import Reason
from domain.refusals import Refused
from infra.cursors import decode_cursor, encode_cursor
from infra.database.microseconds import from_microseconds, to_microseconds

T = TypeVar("T")
N = TypeVar("N")

Counter: TypeAlias = Callable[[], Awaitable[int]]

MAX_PAGE: Final = 100

First = Annotated[int, argument(description=f"How many to return: 0 to {MAX_PAGE}.")]
After = Annotated[str | None, argument(description="The `endCursor` of the page before.")]

# What a cursor's number may be, so that no cursor can overflow a database's integer.
Count = Annotated[int, msgspec.Meta(ge=0, le=2**62)]

_Microseconds = Annotated[int, msgspec.Meta(ge=0, le=2**57)]


@strawberry.type(description="Where a page begins and ends.")
class PageInfo:
    has_next_page: bool = field(description="Whether more follows.")
    has_previous_page: bool = field(description="Whether it begins after the list's start.")
    start_cursor: str | None = field(description="Null on an empty page.")
    end_cursor: str | None = field(description="Pass it as `after`. Null on an empty page.")


class Page(NamedTuple, Generic[T]):
    """The rows of one page, each with its cursor."""

    rows: Sequence[T]
    cursors: Sequence[str]
    info: PageInfo


@strawberry.type(description="One item of a page, with its place in the list.")
class Edge(Generic[N]):
    cursor: str = field(description="Pass it as `after` to go on from here.")
    node: N = field(description="The item.")


@strawberry.type
class Connection(Generic[N]):
    """A page, in the shape that Relay asks for. A subclass names the type of its nodes."""

    nodes: list[N] = field(description="The items of this page.")
    edges: list[Edge[N]] = field(description="The same items, each with its cursor.")
    page_info: PageInfo = field(description="How to get the next page.")

    @classmethod
    def of(cls, page: Page[T], node_of: Callable[[T], N | None], **others: Any) -> Self:
        """A row without a node is left out, so a page can be short, and yet not the last."""
        nodes = zip(page.cursors, map(node_of, page.rows), strict=True)
        edges = [Edge(cursor=cursor, node=node) for cursor, node in nodes if node is not None]
        return cls(nodes=[edge.node for edge in edges], edges=edges, page_info=page.info, **others)


@strawberry.type
class CountedConnection(Connection[N]):
    """A page of a list that is always cheap to count."""

    count: strawberry.Private[Counter]

    @resolver("How many items the whole list has.")
    async def total_count(self) -> int:
        return await self.count()


def page_of(
    kind: str, rows: Sequence[T], first: int, after: str | None, place: Callable[[T], object]
) -> Page[T]:
    """The page that was asked for. `rows` has more than `first` if another follows."""
    cursors = [encode_cursor(kind, place(row)) for row in rows[:first]]
    info = PageInfo(
        has_next_page=len(rows) > first,
        has_previous_page=bool(after),
        start_cursor=cursors[0] if cursors else None,
        end_cursor=cursors[-1] if cursors else None,
    )
    return Page(rows[:first], cursors, info)


def place_by_time(made: datetime, id: str) -> tuple[int, str]:
    """The place of an item in a list that is in the order of making."""
    return to_microseconds(made), id


def decode_time_cursor(kind: str, cursor: str | None) -> tuple[datetime, str] | None:
    """What `place_by_time` was given."""
    place = decode_cursor(kind, cursor, tuple[_Microseconds, str])
    return (from_microseconds(place[0]), place[1]) if place else None


def check_page_size(first: int, most: int = MAX_PAGE) -> None:
    if not 0 <= first <= most:
        raise Refused(Reason.WRONG_PAGE_SIZE, most=most, first=first)
