"""Executing a subscription's selection once for all the subscribers who asked the same."""

import asyncio
from collections.abc import Awaitable, Callable, Hashable
from typing import Any, Final

from graphql import DocumentNode, FieldNode, VariableNode, Visitor, visit
from msgspec import Struct

from infra.scheduling.bills import BILL
from infra.scheduling.slices import pause_point

# Long enough for one fan-out, and too short for a name or the server's time to grow stale.
SHARE_SECONDS: Final = 0.1


class Answer(Struct):
    text: str
    suits_everyone: bool


class SharedAnswers:
    """Recent answers, by operation and variables.

    Unlike `SingleFlightCache`, it executes in the first caller's own task and context, and only the
    answer shows whether it may be shared.
    """

    def __init__(self) -> None:
        # An answer, an execution that is under way, or None if everybody needs their own.
        self._recent: dict[Hashable, str | asyncio.Future[None] | None] = {}

    def known(self, key: Hashable) -> str | None:
        found = self._recent.get(key)
        return found if isinstance(found, str) else None

    def share(self, key: Hashable, answer: Answer) -> str:
        """Keeps the answer for the others, if it suits them, and gives its text."""
        self._note(key, answer.text if answer.suits_everyone else None)
        return answer.text

    async def answer(self, key: Hashable, execute: Callable[[], Awaitable[Answer]]) -> str:
        """The first caller executes. The others take its text, unless that is for it alone."""
        if (bill := BILL.get()) and bill.share.is_overdrawn:
            key = key, bill.share  # it may have to wait for its turns, and nobody else should
        while key in self._recent:
            found = self._recent[key]
            if found is None or isinstance(found, str):
                return found or (await execute()).text
            # It may be held up in its own queues. Then its key goes, and another takes over.
            await asyncio.wait([found], timeout=SHARE_SECONDS)
        under_way = asyncio.get_running_loop().create_future()
        self._note(key, under_way)
        try:
            return self.share(key, await execute())
        finally:
            if self._recent.get(key) is under_way:
                self._recent[key] = None
            under_way.set_result(None)

    def _note(self, key: Hashable, found: str | asyncio.Future[None] | None) -> None:
        if not self._recent:
            asyncio.get_running_loop().call_later(SHARE_SECONDS, self._recent.clear)
        self._recent[key] = found


def variables_that_shape_answers(document: DocumentNode, root_fields: list[FieldNode]) -> list[str]:
    """The variables used below the root. Those of a root field only choose what is yielded."""
    names: set[str] = set()
    root_arguments = {id(argument) for field in root_fields for argument in field.arguments or ()}

    class Search(Visitor):
        def enter_field(self, *_: Any) -> None:
            pause_point()

        def enter_variable_definition(self, *_: Any) -> Any:
            return self.SKIP

        def enter_argument(self, node: Any, *_: Any) -> Any:
            return self.SKIP if id(node) in root_arguments else None

        def enter_variable(self, node: VariableNode, *_: Any) -> None:
            names.add(node.name.value)

    visit(document, Search())
    return sorted(names)
