"""Trying again: repeating requests when that is safe, and resuming subscriptions."""

from collections.abc import Callable, Generator
from contextlib import closing
from functools import partial
from itertools import count
from typing import Final, NamedTuple, TypeVar

from ciub.client.backoff import Backoff
from ciub.client.errors import ClientError, Json, RetryableFailure
from ciub.client.resumption import Resumption
from ciub.client.transport import Transport

T = TypeVar("T")

STEADY_LULLS: Final = 10  # a socket that lasts this long has recovered, even if it is silent


class Received(NamedTuple):
    """A subscription's value, and the number of the socket that it came on."""

    socket: int  # goes up with each reconnection
    rewinds: int  # goes up whenever the server has lost events
    value: Json | None  # None in a lull


class RetryingTransport:
    """A `Transport` that keeps trying for `retry_seconds` through outages and rate limits."""

    def __init__(self, address: str, token: str | None, retry_seconds: float) -> None:
        self.token = token
        self.retry_seconds = retry_seconds
        self._transport = Transport(address)
        self.address = self._transport.base

    def request(self, document: str, variables: Json, *, is_repeatable: bool) -> Json:
        """Sends a query or mutation until it is answered, and returns its data.

        One that is not repeatable is sent again only if it cannot have run.
        """
        backoff = Backoff(self.retry_seconds, self._transport.closed)
        in_doubt = False
        while not self._transport.closed.is_set():
            try:
                return self._transport.post({"query": document, "variables": variables}, self.token)
            except RetryableFailure as failure:
                if failure.may_have_run and not is_repeatable:
                    raise failure.error from None
                error, in_doubt = failure.error, in_doubt or failure.may_have_run
                if in_doubt:  # so it is no `Refused`, which promises that nothing was recorded
                    error = ClientError(error.code, error.message, error.retry_after)
                backoff.wait_after(error)
        raise RuntimeError("the client is closed")

    def post_form(self, path: str, form: dict[str, str], *, after_seconds: float = 0) -> Json:
        """Waits, and then sends a form to one of OAuth's endpoints until it is answered."""
        self._transport.closed.wait(after_seconds)
        return self._until_answered(partial(self._transport.post_form, path, form))

    def download(self, path: str, limit: int) -> tuple[int, bytes]:
        return self._until_answered(partial(self._transport.download, path, limit, self.token))

    def lines(self, path: Callable[[], str], limit: int) -> Generator[bytes, None, None]:
        """The lines of a stream, until an answer is empty. `path` says where to go on from."""
        backoff = Backoff(self.retry_seconds, self._transport.closed)
        while not self._transport.closed.is_set():
            line = None
            try:
                with closing(self._transport.lines(path(), limit, self.token)) as lines:
                    for line in lines:
                        yield line
                        backoff = Backoff(self.retry_seconds, self._transport.closed)
                if line is None:
                    return
            except RetryableFailure as failure:
                backoff.wait_after(failure.error)

    def subscribe(self, document: str, variables: Json) -> Generator[Json, None, None]:
        """The values of `follow`, without its lulls and socket numbers."""
        with closing(self.follow(document, variables)) as received:
            yield from (value for _, _, value in received if value is not None)

    def follow(self, document: str, variables: Json) -> Generator[Received, None, None]:
        """A subscription's values and lulls, across reconnections.

        A match's events and updates resume after the last version seen, if they select `version`.
        A feed resumes after the last `cursor`.
        """
        backoff = Backoff(self.retry_seconds, self._transport.closed)
        backoff.reset()  # a subscription may be silent for long before its first failure
        resumption = Resumption(document, variables)
        for socket in count():
            request = {"query": document, "variables": resumption.variables}
            number = -1
            try:
                with closing(self._transport.listen(request, self.token)) as values:
                    for number, value in enumerate(values):
                        if value is not None or number >= STEADY_LULLS:
                            backoff.reset()
                        if value is None or resumption.is_new(value):
                            yield Received(socket, resumption.rewinds, value)
                return
            except RetryableFailure as failure:
                if self._transport.closed.is_set():
                    return
                if failure.error.code == "LOG_REWOUND":
                    if resumption.has_cursor and number < 0:
                        raise failure.error from None  # the cursor's own event is lost
                    resumption.rewind()
                backoff.wait_after(failure.error)

    def close(self) -> None:
        self._transport.close()

    def _until_answered(self, attempt: Callable[[], T]) -> T:
        backoff = Backoff(self.retry_seconds, self._transport.closed)
        while not self._transport.closed.is_set():
            try:
                return attempt()
            except RetryableFailure as failure:
                backoff.wait_after(failure.error)
        raise RuntimeError("the client is closed")
