"""Asking a server that may lie. Every answer is checked for its shape."""

import time
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing
from typing import TYPE_CHECKING, Any, Final, Generic, TypeVar, cast
from urllib.parse import urlencode

import msgspec

from ciub.client.answers import Shape, shaped
from ciub.client.errors import BadAnswer, ClientError
from ciub.client.retrying import RetryingTransport
from ciub.records.files import RecordLine
from domain.match.ids import MatchId
from domain.printable import printable
from domain.record.reader import MAX_RECORD_BYTES

if TYPE_CHECKING:
    from typing_extensions import TypeForm

T = TypeVar("T")

PAGE: Final = 100
FIRST_SECONDS: Final = 2  # of trying, so that a wrong address soon shows
LATER_SECONDS: Final = 95  # with a last pause and a last attempt, that is under two minutes
MOST_EMPTY_PAGES: Final = 100  # in a row
MOST_LIST_BYTES: Final = 128 * 2**20  # of a list that is held in memory
BYTES_PER_NODE: Final = 128  # at the least
# Half of what an address may ask for by default, and so also half of what it may ask at once.
OPERATIONS_PER_SECOND: Final = 100
BURST_SECONDS: Final = 60
OPERATIONS_PER_DOWNLOAD: Final = 10
OPERATIONS_PER_QUERY: Final = 3


class ServerFailure(Exception):
    """The server cannot be reached, or does not answer as ciub does. That proves nothing."""


class NoStream(ServerFailure):
    """The server, or a proxy in front of it, does not offer the stream of records."""


class _PageInfo(Shape):
    has_next_page: bool
    end_cursor: str | None


class _Page(Shape, Generic[T]):
    nodes: list[T]
    page_info: _PageInfo


class _Owner(Shape, Generic[T]):
    page: T


class _Projection(Shape):
    is_outdated: bool


class _CircleCheck:
    """Notices when cursors repeat, in constant memory, by Brent's method."""

    def __init__(self, what: str, first: str | None) -> None:
        self._what = what
        self._kept = self._last = first
        self._count = 0

    def see(self, cursor: str | None) -> None:
        if cursor in (self._kept, self._last, None):
            raise ServerFailure(f"{self._what} go round in a circle")
        self._count, self._last = self._count + 1, cursor
        if self._count.bit_count() == 1:
            self._kept = cursor


class RemoteServer:
    """Reads within the default rate limits. Raises `ServerFailure`."""

    def __init__(self, url: str, token: str | None = None) -> None:
        try:
            self._transport = RetryingTransport(url, token, FIRST_SECONDS)
        except ValueError as error:
            raise ServerFailure(printable(str(error))) from None
        self.url = self._transport.address
        self._paid_until = 0.0

    def close(self) -> None:
        self._transport.close()

    def ask(
        self,
        document: str,
        shape: "TypeForm[T]",
        operations: int = OPERATIONS_PER_QUERY,
        /,
        **variables: object,
    ) -> T:
        """The value of a query's one field."""
        return self._fields(document, shape, operations, variables)[0]

    def by_ids(self, field: str, ids: Sequence[str], selection: str, shape: type[T]) -> list[T]:
        """What a query by id finds for each of up to `PAGE` ids, in one request."""
        variables = {f"id{number}": id for number, id in enumerate(ids)}
        declared = " ".join(f"${name}: ID!" for name in variables)
        asked = " ".join(f"{name}: {field}(id: ${name}) {{ {selection} }}" for name in variables)
        document = f"query({declared}) {{ {asked} }}"
        optional = cast("TypeForm[T | None]", shape | None)
        found = self._fields(document, optional, OPERATIONS_PER_QUERY, variables)
        return [each for each in found if each]

    def _fields(
        self, document: str, shape: "TypeForm[T]", operations: int, variables: dict[str, Any]
    ) -> list[T]:
        data = self._send(
            operations, lambda: self._transport.request(document, variables, is_repeatable=True)
        )
        try:
            return [shaped(value, shape) for value in data.values() or [None]]
        except BadAnswer as error:
            raise _failure(error) from None

    def all_nodes(
        self, field: str, selection: str, shape: type[T], *, within: tuple[str, str] | None = None
    ) -> list[T]:
        """All of `nodes` at once, up to a limit."""
        found, size = [], 0
        for node in self.nodes(field, selection, shape, within=within):
            found.append(node)
            size += max(len(msgspec.json.encode(node)), BYTES_PER_NODE)
            if size > MOST_LIST_BYTES:
                raise ServerFailure(
                    f"{field} is longer than the limit of {MOST_LIST_BYTES >> 20} MiB"
                )
        return found

    def nodes(
        self,
        field: str,
        selection: str,
        shape: type[T],
        after: str | None = None,
        *,
        within: tuple[str, str] | None = None,
    ) -> Iterator[T]:
        """The nodes of a list from the cursor `after` on, page by page.

        `within` names the query, and the id, of the object that has the list.
        """
        listing = (
            f"{field}(first: {PAGE}, after: $after) "
            f"{{ nodes {{ {selection} }} pageInfo {{ hasNextPage endCursor }} }}"
        )
        page_shape = _Page[shape]  # type: ignore[valid-type]
        circle, empty = _CircleCheck(f"the pages of {field}", after), 0
        while True:
            if within:
                owner = f"{within[0]}(id: $id) {{ page: {listing} }}"
                document = f"query($id: ID!, $after: String) {{ {owner} }}"
                page = self.ask(document, _Owner[page_shape], id=within[1], after=after).page
            else:
                page = self.ask(f"query($after: String) {{ {listing} }}", page_shape, after=after)
            yield from page.nodes
            if not page.page_info.has_next_page:
                return
            circle.see(after := page.page_info.end_cursor)
            if (empty := 0 if page.nodes else empty + 1) > MOST_EMPTY_PAGES:
                raise ServerFailure(
                    f"{field} has more than {MOST_EMPTY_PAGES} empty pages in a row"
                )

    def is_recounting(self) -> bool:
        """Whether some figures do not honour every void yet."""
        projections = self.ask("{ projections { isOutdated } }", list[_Projection])
        return any(each.is_outdated for each in projections)

    def download(self, path: str, limit: int) -> bytes | None:
        """What a route sends, or None if it has nothing. It may have `limit` bytes."""
        status, body = self._send(
            OPERATIONS_PER_DOWNLOAD, lambda: self._transport.download(path, limit)
        )
        if status not in (200, 404, 410):
            raise ServerFailure(f"the server answered with HTTP {status}")
        return body if status == 200 else None

    def record(self, match_id: MatchId) -> bytes | None:
        return self.download(f"/matches/{match_id}/record.json", MAX_RECORD_BYTES)

    def records(self, after: str | None) -> Generator[RecordLine, None, None]:
        """The records of the results from the cursor `after` on. Raises `NoStream`."""

        def path() -> str:
            return f"/records.ndjson?{urlencode({'after': after or ''})}"

        circle = _CircleCheck("the lines of /records.ndjson", after)
        try:
            with closing(self._transport.lines(path, MAX_RECORD_BYTES)) as lines:
                for text in lines:
                    line = msgspec.json.decode(text, type=RecordLine)
                    circle.see(line.cursor)
                    after, self._transport.retry_seconds = line.cursor, LATER_SECONDS
                    yield line
        except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
            raise ServerFailure(
                f"the stream of records is malformed: {printable(str(error))}"
            ) from None
        except ClientError as error:
            if error.code == "NOT_FOUND":
                raise NoStream(f"the server has no /records.ndjson: {error.message}") from None
            raise _failure(error) from None

    def _send(self, operations: int, request: Callable[[], T]) -> T:
        now = time.monotonic()
        self._paid_until = max(self._paid_until, now) + operations / OPERATIONS_PER_SECOND
        time.sleep(max(self._paid_until - now - BURST_SECONDS, 0))
        try:
            answer = request()
        except ClientError as error:
            raise _failure(error) from None
        self._transport.retry_seconds = LATER_SECONDS
        return answer


def _failure(error: ClientError) -> ServerFailure:
    if error.code == "UNAUTHENTICATED":
        return ServerFailure("the server is for its members; give a valid token with --token")
    what = "cannot reach the server" if error.code == "UNAVAILABLE" else "the server says"
    return ServerFailure(
        printable(error.message if isinstance(error, BadAnswer) else f"{what}: {error.message}")
    )
