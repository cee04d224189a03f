"""Executing a subscription's selection once for all the subscribers who asked the same."""

import asyncio
from collections.abc import Awaitable, Callable, Hashable
from typing import Any, Final, NamedTuple

from graphql import DocumentNode, FieldNode, VariableNode, Visitor, visit

from infra.scheduling.bills import BILL
from infra.scheduling.slices import checkpoint

# Long enough for one fan-out, and too short for a name or the server's time to grow stale.
SHARE_SECONDS: Final = 0.1


class Answer(NamedTuple):
    text: str
    suits_everyone: bool


class SharedAnswers:
    """The answers of the last moment, by what was asked."""

    def __init__(self) -> None:
        self._recent: dict[Hashable, asyncio.Future[str | None]] = {}

    async def answer(self, key: Hashable, execute: Callable[[], Awaitable[Answer]]) -> str:
        """The first caller executes. The others take its text, unless that is for it alone."""
        if (bill := BILL.get()) and bill.share.is_overdrawn:
            key = key, bill.share  # it may have to wait for its turns, and nobody else should
        while first := self._recent.get(key):
            if not first.done():  # it may be held up in its own queues; then another takes over
                await asyncio.wait([first], timeout=SHARE_SECONDS)
            if first.done():
                return first.result() or (await execute()).text
        loop = asyncio.get_running_loop()
        if not self._recent:
            loop.call_later(SHARE_SECONDS, self._recent.clear)
        first = self._recent[key] = loop.create_future()
        for_everyone = None
        try:
            answer = await execute()
            for_everyone = answer.text if answer.suits_everyone else None
            return answer.text
        finally:
            first.set_result(for_everyone)


def variables_that_shape_answers(document: DocumentNode, root_fields: list[FieldNode]) -> list[str]:
    """The variables used below the root. Those of a root field only choose what is yielded."""
    names: set[str] = set()
    root_arguments = {id(argument) for field in root_fields for argument in field.arguments or ()}

    class Search(Visitor):
        def enter_field(self, *_: Any) -> None:
            checkpoint()

        def enter_variable_definition(self, *_: Any) -> Any:
            return self.SKIP

        def enter_argument(self, node: Any, *_: Any) -> Any:
            return self.SKIP if id(node) in root_arguments else None

        def enter_variable(self, node: VariableNode, *_: Any) -> None:
            names.add(node.name.value)

    visit(document, Search())
    return sorted(names)
