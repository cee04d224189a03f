"""Sending a subscription's answers without waking its task, for as long as that is cheap."""

from collections.abc import Callable
from typing import TypeAlias

from api.limits import prices
from infra.concurrency.clients import CLIENT

# False if the connection cannot take the answer without waiting.
SendAtOnce: TypeAlias = Callable[[bytes], bool]


class Outlet:
    """One subscription's way to its socket, and the bytes sent that are not charged yet."""

    __slots__ = ("_client", "send", "unpaid")

    def __init__(self, send: SendAtOnce) -> None:
        self.send = send
        self.unpaid = 0
        self._client = CLIENT.get()

    def try_turn(self) -> bool:
        """Takes the client's turn. False if its task has to pay, or to wait, first."""
        if self.unpaid >= prices.BYTES_PER_OPERATION:
            return False
        return self._client is None or (not self._client.wait and self._client.reads.try_turn())
