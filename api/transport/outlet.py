"""Sending a subscription's answers without waking its task, for as long as that is cheap."""

from collections.abc import Callable, Sequence
from time import perf_counter
from typing import Final, TypeAlias

from api.limits import prices
from infra.scheduling.bills import Bill

PAID_IN_SECONDS: Final = 0.005  # a subscription's work is charged in lumps of this
MOST_COST: Final = 1000  # of a subscription that is answered outside its client's turns

SendAtOnce: TypeAlias = Callable[[Sequence[str]], bool]


class Outlet:
    """Sends one subscription's answers, and counts the bytes that are not charged yet."""

    __slots__ = ("_bill", "_send", "unpaid")

    def __init__(self, bill: Bill, send: SendAtOnce | None, cost: float) -> None:
        self.unpaid = 0
        self._bill = bill
        self._send = send if cost <= MOST_COST else None

    def offer(self, answer: Callable[[], Sequence[str] | None]) -> bool:
        """Sends the answers here and now. False leaves them, and any charge, to the task."""
        bill = self._bill
        owes = self.unpaid >= prices.BYTES_PER_OPERATION or bill.seconds > PAID_IN_SECONDS
        if self._send is None or owes or bill.share.is_overdrawn:
            return False
        began = perf_counter()
        answers = answer()
        is_sent = answers is not None and self._send(answers)
        if is_sent and answers:
            self.unpaid += sum(map(len, answers))
        bill.add(perf_counter() - began)
        return is_sent
