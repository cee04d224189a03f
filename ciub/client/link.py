"""Trying again: repeating requests when that is safe, and resuming subscriptions."""

import re
import time
from collections.abc import Generator
from contextlib import closing
from typing import Final

from ciub.client.errors import Json, Setback, check_refusals
from ciub.client.patience import Patience
from ciub.client.transport import Transport

STEADY_SECONDS: Final = 30  # a socket that lasted this long had recovered, even if it was silent
_VERSIONED: Final = re.compile(r"\b(matchEvents|matchUpdates)\s*\(")


class Link:
    def __init__(self, address: str, token: str | None, retry_seconds: float) -> None:
        self.token = token
        self._retry_seconds = retry_seconds
        self._transport = Transport(address)

    def request(self, document: str, variables: Json, *, is_repeatable: bool) -> Json:
        """What is not repeatable is sent again only if it cannot have run."""
        patience = Patience(self._retry_seconds, self._transport.closed)
        while not self._transport.closed.is_set():
            try:
                data = self._transport.post({"query": document, "variables": variables}, self.token)
                check_refusals(data)
                return data
            except Setback as setback:
                if setback.may_have_run and not is_repeatable:
                    raise setback.error from None
                patience.wait_after(setback.error)
        raise RuntimeError("the client is closed")

    def subscribe(self, document: str, variables: Json) -> Generator[Json, None, None]:
        patience = Patience(self._retry_seconds, self._transport.closed)
        is_versioned = _VERSIONED.search(document) is not None
        last_version = -1
        while not self._transport.closed.is_set():
            request, opened = {"query": document, "variables": variables}, time.monotonic()
            try:
                with closing(self._transport.listen(request, self.token)) as answers:
                    for data in answers:
                        (value,) = data.values()
                        if is_versioned and "version" in value:
                            if value["version"] <= last_version:
                                continue
                            last_version = value["version"]
                            variables = {**variables, "after": last_version}
                        patience.renew()
                        yield value
                return
            except Setback as setback:
                if self._transport.closed.is_set():
                    return
                if time.monotonic() - opened > STEADY_SECONDS:
                    patience.renew()
                patience.wait_after(setback.error)

    def close(self) -> None:
        self._transport.close()
