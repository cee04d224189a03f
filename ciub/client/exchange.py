"""One HTTP request and its answer, within limits on time and size whatever the server does."""

import threading
import zlib
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import Future
from contextlib import closing, contextmanager
from typing import Final, NamedTuple, TypeVar

import httpx

from ciub.client.errors import BadAnswer

T = TypeVar("T")

ANSWER_SECONDS: Final = 20  # for a whole answer, or for each line of a stream
MOST_REDIRECTS: Final = 5
_CHUNK: Final = 2**18


class Reply(NamedTuple):
    """An answer's status and `Retry-After`, with its unpacked body, or the next line of that."""

    status: int
    retry_after: str | None
    body: bytes


def whole(http: httpx.Client, request: httpx.Request, limit: int) -> Reply:
    """Raises `BadAnswer`, `TimeoutError` and the errors of httpx."""
    given_up = threading.Event()

    def read() -> Reply:
        body = bytearray()
        with _answer(http, request) as response:
            for chunk in _unpacked(response, given_up):
                body += chunk
                if len(body) > limit:
                    raise BadAnswer(f"an answer is larger than the limit of {limit >> 20} MiB")
        return _reply(response, bytes(body))

    return _in_time(read, given_up)


def by_lines(
    http: httpx.Client, request: httpx.Request, limit: int
) -> Generator[Reply, None, None]:
    """Like `whole`, for each line. An answer other than 200 comes as one, with its beginning."""
    given_up = threading.Event()
    lines = _lines(http, request, limit, given_up)
    try:
        while reply := _in_time(lambda: next(lines, None), given_up):
            yield reply
    finally:
        if not given_up.is_set():  # or else its thread is still in it, and ends it
            lines.close()


def _lines(
    http: httpx.Client, request: httpx.Request, limit: int, given_up: threading.Event
) -> Generator[Reply, None, None]:
    with _answer(http, request) as response:
        chunks, unfinished = _unpacked(response, given_up), bytearray()
        if response.status_code != httpx.codes.OK:
            yield _reply(response, next(filter(None, chunks), b""))
            return
        for chunk in chunks:
            *endings, start = chunk.split(b"\n")
            for ending in endings:
                yield _reply(response, bytes(unfinished + ending))
                unfinished.clear()
            unfinished += start
            if len(unfinished) > limit:
                raise BadAnswer(f"a line is longer than the limit of {limit >> 20} MiB")
        if unfinished:
            raise httpx.ReadError("an answer stopped in the midst of a line")


def _in_time(work: Callable[[], T], given_up: threading.Event) -> T:
    """Runs work in a thread, since httpx limits only each read, and a server can send for ever."""
    outcome: Future[T] = Future()

    def run() -> None:
        try:
            outcome.set_result(work())
        except Exception as error:
            outcome.set_exception(error)

    threading.Thread(target=run, name="ciub-answer", daemon=True).start()
    try:
        return outcome.result(ANSWER_SECONDS)
    except TimeoutError:
        raise TimeoutError(f"an answer took more than {ANSWER_SECONDS} seconds") from None
    finally:
        if not outcome.done():
            given_up.set()


@contextmanager
def _answer(http: httpx.Client, request: httpx.Request) -> Iterator[httpx.Response]:
    """Follows a download's redirects itself, since httpx would read their bodies whole."""
    for _ in range(MOST_REDIRECTS + 1):
        with closing(http.send(request, stream=True)) as response:
            if request.method != "GET" or response.next_request is None:
                yield response
                return
            request = response.next_request
    raise BadAnswer(f"it redirects more than {MOST_REDIRECTS} times")


def _unpacked(response: httpx.Response, given_up: threading.Event) -> Iterator[bytes]:
    """The body in small pieces. httpx would unpack each read whole, however large that gets."""
    is_gzip = response.headers.get("content-encoding", "").strip().lower() == "gzip"
    inflater = zlib.decompressobj(zlib.MAX_WBITS | 16)
    for raw in response.iter_raw():
        if given_up.is_set():
            raise TimeoutError
        if not is_gzip:
            yield raw
            continue
        try:
            while piece := inflater.decompress(raw, _CHUNK):
                yield piece
                raw = inflater.unconsumed_tail
        except zlib.error as error:
            raise BadAnswer(f"its gzip data is damaged: {error}") from None
        if inflater.unused_data:
            raise BadAnswer("something follows its gzip data")


def _reply(response: httpx.Response, body: bytes) -> Reply:
    return Reply(response.status_code, response.headers.get("retry-after"), body)
